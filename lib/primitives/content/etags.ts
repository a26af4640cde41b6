/**
 * Whether an `If-Match` or `If-None-Match` header names this tag. Quotes may be left out, and
 * `W/` is ignored: it is what a compressing proxy makes of our tags, which are always strong.
 */
export function namesEtag(header: string, etag: string): boolean {
  const bare = (tag: string): string => tag.trim().replace(/^W\/|"/g, "");
  return header.trim() === "*" || header.split(",").some((tag) => bare(tag) === bare(etag));
}
