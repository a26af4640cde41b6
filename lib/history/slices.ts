import { Pace } from "@/lib/core/pace";
import type { Store, Writer } from "@/lib/store/store";

/** How much one transaction of clean-up may do. Tests make it tiny, to interleave more. */
export interface SliceSize {
  rows: number;
  ms: number;
}

export const USUAL_SLICE: SliceSize = { rows: 500, ms: 4 };

/** A walk over rows that goes on from where the last transaction stopped. */
export interface Walk<Row> {
  /** The rows that follow `after`. None ends the walk. */
  next(tx: Writer, after: Row | undefined, limit: number): Promise<Row[]>;
  visit(tx: Writer, row: Row): Promise<void>;
}

/** Visits rows in short transactions, pausing after each. */
export async function* walkInSlices<Row>(
  store: Store,
  size: SliceSize,
  walk: Walk<Row>,
): AsyncGenerator<void> {
  let after: Row | undefined;
  do {
    after = await store.write(async (tx) => {
      const pace = new Pace(size.ms);
      const rows = await walk.next(tx, after, size.rows);
      for (const row of rows) {
        await walk.visit(tx, row);
        if (pace.isTurnOver) return row;
      }
      return rows.at(-1);
    });
    yield;
  } while (after !== undefined);
}
