import { keyAfter } from "@/lib/core/key-order";
import { copyRecordsBetween, type Mark, selectMarksByKey } from "@/lib/store/queries/clean-up";
import type { Store } from "@/lib/store/store";
import {
  changeLine,
  countRows,
  loadLine,
  moveLine,
  type Point,
  parentOf,
  requestCleanUp,
} from "./lines";
import { lastSeenEpoch } from "./pins";
import { firstThatFit, type SliceSize, walkInSlices } from "./slices";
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
  yield* walkInSlices(store, size, {
    async next(tx, after, limit) {
      isWanted =
        !store.isFull && (await lastSeenEpoch(tx, await loadLine(tx, child))) !== undefined;
      if (!isWanted) return [];
      const key = after ? keyAfter(after.key) : "";
      return tx.all(selectMarksByKey, { line: parent.line, key, epoch: -1, limit });
    },
    async take(tx, rows) {
      const taken = firstThatFit(rows, ({ bytes }) => bytes);
      const [first, last] = [(taken[0] as Mark).key, (taken.at(-1) as Mark).key];
      // Without a grandparent a tombstone hides nothing. With one, the next sweep judges each.
      const tombstones = Number((await loadLine(tx, parent.line)).parent !== null);
      const copying = { ...parent, first, last, into: child, tombstones };
      await countRows(tx, child, await tx.run(copyRecordsBetween, copying));
      return taken;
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
