import { MIB } from "@/lib/core/limits";
import type { Mark } from "@/lib/store/queries/clean-up";
import type { Store, Writer } from "@/lib/store/store";

/** How much one transaction of clean-up may do. Tests make it tiny, to interleave more. */
export interface SliceSize {
  rows: number;
}

/** A few milliseconds' work. */
export const USUAL_SLICE: SliceSize = { rows: 400 };
const SLICE_BYTES = MIB;

/** As many of the first as one short transaction can read, write or free, and at least one. */
export function firstThatFit<T>(
  items: readonly T[],
  bytesOf: (item: T, index: number) => number,
  maxBytes = SLICE_BYTES,
): T[] {
  let bytes = 0;
  const last = items.findIndex((item, index) => {
    bytes += bytesOf(item, index);
    return bytes >= maxBytes;
  });
  return items.slice(0, last < 0 ? undefined : last + 1);
}

/** A walk over rows that goes on from where the last transaction stopped. */
export interface Walk {
  /** The rows that follow `after`. */
  next(tx: Writer, after: Mark | undefined, limit: number): Promise<Mark[]>;
  /** Deals with the first of some rows, or with more, and returns those. */
  take(tx: Writer, rows: Mark[]): Promise<Mark[]>;
}

/** Walks in short transactions, pausing after each. */
export async function* walkInSlices(
  store: Store,
  size: SliceSize,
  walk: Walk,
): AsyncGenerator<void> {
  let after: Mark | undefined;
  do {
    after = await store.write(async (tx) => {
      const rows = await walk.next(tx, after, size.rows);
      const taken = rows.length > 0 ? await walk.take(tx, rows) : [];
      const isEnd = taken.length === rows.length && rows.length < size.rows;
      return isEnd ? undefined : taken.at(-1);
    });
    yield;
  } while (after !== undefined);
}
