// What `primitives check` asks of a type: to work out again all that it keeps count of.
import { hash } from "node:crypto";
import { quote } from "@/lib/core/errors";
import { type KeyRange, prefixRange, sortableNumber } from "@/lib/core/key-order";
import type { View } from "@/lib/history/view";
import { selectRecordNaming } from "@/lib/store/queries/blobs";
import type { ContentAttrs } from "./content/write";
import { EXPIRY_PREFIX, type Item, scanItems } from "./items";
import { readTotals } from "./totals";

/** Before any expiry, so that items which have expired but are still stored count too. */
const DAWN = 0;

/** One state of one primitive, being checked. */
export interface Subject {
  view: View;
  /** The primitive's version counter. */
  lastVersion: number;
  fault(problem: string): void;
}

export interface Counts {
  /** Left out by a type that cannot tell from its records. */
  items?: number;
  bytes: number;
}

/** Reports what is wrong with a type's own records, and returns what the totals should be. */
export type Recount = (subject: Subject) => Promise<Counts>;

export function compareCount(
  { fault }: Subject,
  what: string,
  found: number,
  expected: number,
): void {
  if (found !== expected) fault(`${what}: found ${found}, expected ${expected}`);
}

export async function countRecords(view: View, range: KeyRange): Promise<number> {
  let count = 0;
  for await (const _ of view.scan(range)) count++;
  return count;
}

/** Checks the versions and the expiry index of a type that is made of items. */
export async function recountItems<Attrs>(
  subject: Subject,
  visit?: (item: Item<Attrs>) => Promise<void>,
): Promise<Required<Counts>> {
  const { view, lastVersion, fault } = subject;
  const { dueAt } = await readTotals(view);
  const counts = { items: 0, bytes: 0 };
  let expiring = 0;
  for await (const item of scanItems<Attrs>(view, { bodies: visit !== undefined }, DAWN)) {
    const { key, size, version, expires_at } = item;
    counts.items++;
    counts.bytes += size;
    if (version > lastVersion) fault(`${quote(key)} has a version that is yet to be given out`);
    await visit?.(item);
    if (expires_at === null) continue;
    expiring++;
    if ((await view.getMeta(EXPIRY_PREFIX + sortableNumber(expires_at) + key)) === undefined) {
      fault(`${quote(key)} is missing from the expiry index`);
    }
    if (dueAt === null || expires_at < dueAt) fault(`${quote(key)} expires before the next sweep`);
  }
  const indexed = await countRecords(view, prefixRange(EXPIRY_PREFIX));
  compareCount(subject, "entries of the expiry index", indexed, expiring);
  return counts;
}

/** For a file or an object. The blobs themselves are read later, once each. */
export async function checkContent(
  { view, fault }: Subject,
  { key, attrs, body, blob }: Item<ContentAttrs>,
): Promise<void> {
  if (blob) {
    const isKept = await view.tx.one(selectRecordNaming, { hash: blob });
    if (!isKept) fault(`nothing keeps the blob of ${quote(key)} from clean-up`);
  } else if (body?.length !== attrs.size || hash("sha256", body) !== attrs.sha256) {
    fault(`the content of ${quote(key)} does not match its size and hash`);
  }
}
