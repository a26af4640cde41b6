/** Where to go after signing in. A `next` that leads off this origin is ignored. */
export function destinationOf(pageUrl: string): string {
  const page = new URL(pageUrl);
  const next = page.searchParams.get("next") ?? "/";
  const url = URL.canParse(next, page) ? new URL(next, page) : undefined;
  return url?.href.startsWith(`${page.origin}/`) ? url.href : `${page.origin}/`;
}
