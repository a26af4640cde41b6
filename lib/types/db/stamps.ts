// Every page is stamped with the token of the commit that last wrote it. Two copies of a database
// differ only where their stamps do, whatever restores, forks or other servers came between them.
import { randomBytes } from "node:crypto";
import type { Change } from "./engine/protocol";

/** Stamps are kept as one string for each extent of this many pages. */
export const EXTENT_PAGES = 64;
const STAMP_CHARS = 8;
/** The stamp of a page that SQLite counts but has never written. */
const UNWRITTEN = ".".repeat(STAMP_CHARS);

/** Pages from `first`, inclusive, to `end`, exclusive. */
export interface PageRun {
  first: number;
  end: number;
}

export function newToken(): string {
  return randomBytes((STAMP_CHARS / 4) * 3).toString("base64url");
}

export function extentCount(pageCount: number): number {
  return Math.ceil(pageCount / EXTENT_PAGES);
}

/** The stamps of one copy of a database. */
export class Stamps {
  constructor(private readonly extents: string[] = []) {}

  copy(): Stamps {
    return new Stamps([...this.extents]);
  }

  get(extent: number): string {
    return this.extents[extent] ?? "";
  }

  set(extent: number, stamps: string): void {
    this.extents[extent] = stamps;
  }

  /** Forgets the pages past a count. */
  truncate(pageCount: number): void {
    const last = extentCount(pageCount) - 1;
    this.extents.splice(last + 1);
    const chars = (pageCount - last * EXTENT_PAGES) * STAMP_CHARS;
    if (last >= 0) this.set(last, this.get(last).slice(0, chars));
  }

  /** Records a change. Returns the extents whose stamps may now be different. */
  apply({ shape, pages }: Change, token: string, earlierPageCount: number): Set<number> {
    const touched = new Set<number>();
    if (shape.pageCount < earlierPageCount) {
      this.truncate(shape.pageCount);
      touched.add(extentCount(shape.pageCount) - 1);
    }
    for (const page of pages) {
      const extent = extentCount(page) - 1;
      const at = ((page - 1) % EXTENT_PAGES) * STAMP_CHARS;
      const stamps = this.get(extent).padEnd(at, UNWRITTEN);
      this.set(extent, stamps.slice(0, at) + token + stamps.slice(at + STAMP_CHARS));
      touched.add(extent);
    }
    return touched;
  }

  /** The pages of an extent that must be fetched for it to have the `wanted` stamps. */
  missing(extent: number, wanted: string): PageRun[] {
    const held = this.get(extent);
    const runs: PageRun[] = [];
    for (let at = 0; at < wanted.length && held !== wanted; at += STAMP_CHARS) {
      const stamp = wanted.slice(at, at + STAMP_CHARS);
      if (stamp === UNWRITTEN || held.startsWith(stamp, at)) continue;
      const page = extent * EXTENT_PAGES + at / STAMP_CHARS + 1;
      const last = runs.at(-1);
      if (last?.end === page) last.end++;
      else runs.push({ first: page, end: page + 1 });
    }
    return runs;
  }
}
