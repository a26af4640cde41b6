import { keyAfter } from "@/lib/core/key-order";
import {
  copyRecord,
  type RecordMark,
  selectMarksByKey,
  selectPreviousMark,
} from "@/lib/store/queries/records";
import type { Store } from "@/lib/store/store";
import {
  changeLine,
  countRows,
  loadAncestors,
  loadLine,
  moveLine,
  type Point,
  parentOf,
  requestCleanUp,
} from "./lines";
import { isLive } from "./look-up";
import { lastSeenEpoch } from "./pins";
import { type SliceSize, walkInSlices } from "./slices";
import { WHOLE_LINE } from "./sweep";

/**
 * Copies what a line sees of its parent into its own epoch 0, then points it at the grandparent.
 * No view changes at any step, so a crash is harmless. Only one fold may run at a time.
 * Returns false if it gave up, because nothing needs the line any more or the disk is full.
 */
export async function* foldParentInto(
  store: Store,
  child: number,
  size: SliceSize,
): AsyncGenerator<void, boolean> {
  if (store.isFull) return false;
  const parent = await store.write(async (tx) => {
    await changeLine(tx, child, { is_receiving_fold: 1 });
    await requestCleanUp(tx, { line: child, epoch: WHOLE_LINE });
    return parentOf(await loadLine(tx, child)) as Point;
  });

  let isWanted = true;
  yield* walkInSlices<RecordMark>(store, size, {
    async next(tx, after, limit) {
      isWanted =
        !store.isFull && (await lastSeenEpoch(tx, await loadLine(tx, child))) !== undefined;
      if (!isWanted) return [];
      const key = after ? keyAfter(after.key) : "";
      const rows = await tx.all(selectMarksByKey, { line: parent.line, key, epoch: -1, limit });
      return [...new Map(rows.map((row) => [row.key, row])).values()];
    },
    async visit(tx, { key }) {
      const above = { line: parent.line, key, epoch: parent.epoch + 1 };
      const seen = await tx.one(selectPreviousMark, above);
      if (!seen) return;
      if (seen.is_tombstone && !(await isLive(tx, await loadAncestors(tx, parent.line), key)))
        return;
      const copied = await tx.run(copyRecord, { ...above, epoch: seen.epoch, into: child });
      await countRows(tx, child, copied);
    },
  });
  if (!isWanted) return false;

  yield await store.write(async (tx) => {
    const { parent: grandparent, parent_epoch } = await loadLine(tx, parent.line);
    await moveLine(tx, child, { parent: grandparent, parent_epoch, is_receiving_fold: 0 });
    await requestCleanUp(tx, { line: child, epoch: WHOLE_LINE });
    await requestCleanUp(tx, parent);
  });
  return true;
}
