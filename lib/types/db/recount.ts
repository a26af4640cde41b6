import { type Counts, compareCount, type Subject } from "@/lib/primitives/recount";
import { readTotals } from "@/lib/primitives/totals";
import { readExtents, readPages, readRoot } from "./pages";
import { extentCount, Stamps } from "./stamps";

/** Where the first page of a SQLite file has its number of free pages. */
const FREE_PAGES_OFFSET = 36;

/** Fetches every page as a new cache file would. Tables are not counted, since that takes SQL. */
export async function recountPages(subject: Subject): Promise<Counts> {
  const { view, fault } = subject;
  const root = await readRoot(view);
  let extents = 0;
  let freePages = 0;
  for await (const [extent, stamps] of readExtents(view, root, 0)) {
    extents++;
    for (const run of new Stamps().missing(extent, stamps)) {
      const pages = await readPages(view, run);
      if (pages.some(({ length }) => length !== root.pageSize)) {
        fault(`a page between ${run.first} and ${run.end - 1} has the wrong size`);
      }
      if (run.first === 1) freePages = pages[0]?.readUInt32BE(FREE_PAGES_OFFSET) ?? 0;
    }
  }
  compareCount(subject, "extents of pages", extents, extentCount(root.pageCount));
  const { items, bytes } = await readTotals(view);
  const isBlank = items === 0 && bytes === 0;
  return { bytes: isBlank ? 0 : (root.pageCount - freePages) * root.pageSize };
}
