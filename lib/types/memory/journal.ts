// The ids of the memories that changed last, kept as records so that they branch with the data.
// An index that knows its place in the journal catches up without looking at anything else.
import { randomInt } from "node:crypto";
import { ApiError } from "@/lib/core/errors";
import { Head } from "@/lib/history/head";
import type { View } from "@/lib/history/view";
import type { Draft } from "@/lib/primitives/draft";
import type { WritableCell, Writer } from "@/lib/store/store";

/** The token is random, so that two branches never have the same one at the same place. */
type Entry = [id: string, token: number];

/** The place after some number of changes, and the token of the last of them. */
export type Mark = [changes: number, token: number];

export interface Journal {
  /** How many full pages have been written. They go round a ring, the oldest overwritten. */
  pages: number;
  /** The page that is being filled. Empty only before the first change. */
  latest: Entry[];
  /** How many vectors there are of each size. */
  vectorSizes: Record<number, number>;
}

const JOURNAL_KEY = "j";
const PAGE_ENTRIES = 32;
const RING_PAGES = 512;

function pageKey(page: number): string {
  return JOURNAL_KEY + (page % RING_PAGES);
}

export async function readJournal(view: View): Promise<Journal> {
  const record = await view.get(JOURNAL_KEY);
  return record ? JSON.parse(record.body as string) : { pages: 0, latest: [], vectorSizes: {} };
}

/** By head line. Only writes use it. */
const journalCell: WritableCell<number, Journal> = {
  name: "memory journal",
  load: (tx, line) => readJournal(new Head(tx as Writer, line)),
  save: (tx, line, journal) => new Head(tx, line).put(JOURNAL_KEY, "", JSON.stringify(journal)),
};

export async function journalOf({ tx, head }: Draft): Promise<Journal> {
  return (await tx.load(journalCell, head.line)) as Journal;
}

/** Notes that a memory changed, and the size of its vector before and after (0 for none). */
export async function noteChange(
  draft: Draft,
  id: string,
  before: number,
  after: number,
): Promise<Mark> {
  let { pages, latest, vectorSizes } = await journalOf(draft);
  if (latest.length === PAGE_ENTRIES) {
    await draft.head.put(pageKey(pages++), "", JSON.stringify(latest));
    latest = [];
  }
  if (before !== after) {
    vectorSizes = { ...vectorSizes };
    for (const [size, change] of [
      [before, -1],
      [after, 1],
    ] as const) {
      vectorSizes[size] = (vectorSizes[size] ?? 0) + change;
      if (size === 0 || vectorSizes[size] === 0) delete vectorSizes[size];
    }
  }
  const journal = { pages, vectorSizes, latest: [...latest, [id, randomInt(2 ** 47)] as Entry] };
  draft.tx.stage(journalCell, draft.head.line, journal);
  return endOf(journal);
}

export function endOf({ pages, latest }: Journal): Mark {
  return [pages * PAGE_ENTRIES + latest.length, latest.at(-1)?.[1] ?? 0];
}

/**
 * The changes that follow a mark, at most `limit` of them, each with the mark after it. Undefined
 * if the view does not descend from the mark, or the journal no longer reaches back to it.
 */
export async function changesAfter(
  view: View,
  [changes, token]: Mark,
  limit: number,
): Promise<{ id: string; mark: Mark }[] | undefined> {
  const { pages, latest } = await readJournal(view);
  const firstPage = Math.floor(Math.max(0, changes - 1) / PAGE_ENTRIES);
  if (firstPage > pages || firstPage < pages - RING_PAGES) return undefined;
  const skipped = changes - firstPage * PAGE_ENTRIES;
  const entries: Entry[] = [];
  for (let page = firstPage; page <= pages && entries.length < skipped + limit; page++) {
    const full = page < pages ? await view.get(pageKey(page)) : undefined;
    entries.push(...(full ? JSON.parse(full.body as string) : latest));
  }
  if (changes > 0 && entries[skipped - 1]?.[1] !== token) return undefined;
  return entries
    .slice(skipped, skipped + limit)
    .map(([id, token], index) => ({ id, mark: [changes + index + 1, token] }));
}

/** The first vector of a primitive may have any size; callers' later ones must match. */
export function requireVectorSize(
  { vectorSizes }: Pick<Journal, "vectorSizes">,
  { length }: Float32Array,
): void {
  const sizes = Object.keys(vectorSizes);
  if (sizes.length === 0 || length in vectorSizes) return;
  throw new ApiError(
    "invalid_request",
    `embedding: has ${length} numbers, but this primitive's vectors have ${sizes.join(" or ")}`,
  );
}
