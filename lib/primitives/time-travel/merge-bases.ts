// Each merge pins the fork as it took it, as the base of the next. A base is of use only while the
// source names it, or can go back to a state that does.
import { Pace } from "@/lib/core/pace";
import { findPin, releasePin } from "@/lib/history/pins";
import { type View, viewAt, viewOfHead } from "@/lib/history/view";
import { pinOf, snapshotsOf } from "@/lib/primitives/snapshots";
import { selectBranches } from "@/lib/store/queries/branches";
import { deleteForkBase, selectForkBasesAfter } from "@/lib/store/queries/fork-bases";
import { primitiveCell } from "@/lib/store/queries/primitives";
import { selectUndoPoint } from "@/lib/store/queries/undo-points";
import type { ForkBaseRow } from "@/lib/store/schema/time-travel";
import type { Reader } from "@/lib/store/store";
import type { App } from "@/lib/workspace/app";
import { lastMerge } from "./fork-bases";

const BASES_PER_READ = 500;

/** The primitive as it is, and as a promote, an undo or a restore could make it. */
async function* possibleStates(tx: Reader, id: string): AsyncGenerator<View> {
  const primitive = await tx.load(primitiveCell, id);
  if (!primitive) return;
  for (const { line } of [primitive, ...(await tx.all(selectBranches, { primitive: id }))]) {
    yield viewOfHead(tx, line);
  }
  const undo = await tx.one(selectUndoPoint, { primitive: id });
  const undoPin = undo && (await findPin(tx, undo.pin));
  if (undoPin) yield viewAt(tx, undoPin);
  for await (const snapshot of snapshotsOf(tx, id)) yield viewAt(tx, await pinOf(tx, snapshot));
}

/** Those of one fork's bases that nothing names. Nothing can ever name them again. */
async function unnamed(
  tx: Reader,
  { source, fork }: ForkBaseRow,
  pins: Set<number>,
): Promise<Set<number>> {
  const pace = new Pace();
  for await (const view of possibleStates(tx, source)) {
    pins.delete((await lastMerge(view, fork)) ?? 0);
    if (pins.size === 0) break;
    await pace.breathe();
  }
  return pins;
}

export async function* releaseMergeBases({ store }: App): AsyncGenerator<void> {
  let last = { fork: "", pin: 0 };
  for (const pace = new Pace(); ; yield await pace.breathe()) {
    const bases = await store.read((tx) =>
      tx.all(selectForkBasesAfter, { ...last, limit: BASES_PER_READ }),
    );
    if (bases.length === 0) return;
    const merged = new Map<string, { base: ForkBaseRow; pins: Set<number> }>();
    for (const base of bases) {
      // A fork's first base is where it began, and stays.
      if (base.fork === last.fork) {
        const known = merged.get(base.fork) ?? { base, pins: new Set() };
        known.pins.add(base.pin);
        merged.set(base.fork, known);
      }
      last = base;
    }
    for (const { base, pins } of merged.values()) {
      for (const pin of await store.read((tx) => unnamed(tx, base, pins))) {
        yield await store.write(async (tx) => {
          await tx.run(deleteForkBase, { pin });
          await releasePin(tx, pin);
        });
      }
    }
  }
}
