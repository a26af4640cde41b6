import { Head } from "@/lib/history/head";
import type { View } from "@/lib/history/view";
import type { WritableCell, Writer } from "@/lib/store/store";

/** A record like any other, so that it branches with the data that it counts. */
export interface Totals {
  items: number;
  bytes: number;
  /** No item expires before this. It lets the sweeper start past the items that it has removed. */
  dueAt: number | null;
}

const TOTALS_KEY = "#";

export async function readTotals(view: View): Promise<Totals> {
  const [items, bytes, dueAt] = JSON.parse((await view.getMeta(TOTALS_KEY)) ?? "[0,0,null]");
  return { items, bytes, dueAt };
}

/** By head line. Only writes use it. */
export const totalsCell: WritableCell<number, Totals> = {
  name: "totals",
  load: (tx, line) => readTotals(new Head(tx as Writer, line)),
  save: (tx, line, { items, bytes, dueAt }) =>
    new Head(tx, line).put(TOTALS_KEY, JSON.stringify([items, bytes, dueAt])),
};
