/** Where to go after signing in. A `next` that leads off this origin is ignored. */
export function destinationOf(pageUrl: string): string {
  const page = new URL(pageUrl);
  const home = `${page.origin}/`;
  const next = page.searchParams.get("next") ?? home;
  const href = URL.canParse(next, page) ? new URL(next, page).href : home;
  // The router drops the origin, after which a path that starts with `//` would name a host.
  return href.startsWith(home) && !href.startsWith(`${home}/`) ? href : home;
}
