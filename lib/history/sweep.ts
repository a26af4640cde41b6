import {
  deletePlainRecord,
  deletePlainRecordsBetween,
  type Mark,
  selectMarksByEpoch,
  selectMarksByKey,
  selectPreviousMark,
} from "@/lib/store/queries/clean-up";
import { deleteRecord, type RecordId } from "@/lib/store/queries/records";
import type { LineRow } from "@/lib/store/schema/history";
import type { Store, Writer } from "@/lib/store/store";
import { dropRows } from "./head";
import { changeLine, countRows, loadLine } from "./lines";
import { lastHeldEpoch, lastSeenEpoch, nextSeenEpochs } from "./pins";
import { firstThatFit, type SliceSize, walkInSlices } from "./slices";
import { viewAt } from "./view";

/** As the epoch of a clean-up request: look at every row. */
export const WHOLE_LINE = -1;

function idsOf(line: number, rows: readonly Mark[]): RecordId[] {
  return rows.map(({ key, epoch }) => ({ line, key, epoch }));
}

async function drop(tx: Writer, line: number, rows: readonly Mark[]): Promise<void> {
  const ids = idsOf(line, rows);
  const counts = await tx.runEach(deletePlainRecord, ids);
  const spared = ids.filter((_, index) => counts[index] === 0);
  await countRows(tx, line, spared.length - ids.length);
  for (const id of spared) await dropRows(tx, deleteRecord, id);
}

/** For each row, the one before it, if that is hidden from every view by this one. */
async function hiddenBy(
  tx: Writer,
  line: LineRow,
  rows: readonly Mark[],
): Promise<(Mark | undefined)[]> {
  const later = rows.filter(({ epoch }) => epoch > 0);
  const previous = await tx.oneEach(selectPreviousMark, idsOf(line.id, later));
  const seenAt = await nextSeenEpochs(
    tx,
    line,
    previous.flatMap((older) => older?.epoch ?? []),
  );
  const olders = previous.values();
  return rows.map(({ epoch }) => {
    const older: Mark | undefined = epoch > 0 ? olders.next().value : undefined;
    return older && (seenAt.get(older.epoch) ?? epoch) >= epoch ? older : undefined;
  });
}

/** The tombstones that have no live value beneath them. */
async function needless(tx: Writer, line: number, tombstones: readonly Mark[]): Promise<Mark[]> {
  const found: Mark[] = [];
  for (const epoch of new Set(tombstones.map((row) => row.epoch))) {
    const rows = tombstones.filter((row) => row.epoch === epoch);
    const beneath = await viewAt(tx, { line, epoch: epoch - 1 }).getEach(
      rows.map(({ key }) => key),
      "meta",
    );
    found.push(...rows.filter((_, index) => !beneath[index]));
  }
  return found;
}

/** Judges rows, and the older rows of their keys, by the pins of one transaction. */
async function sweepRows(tx: Writer, line: LineRow, rows: Mark[]): Promise<Mark[]> {
  const seenAt = await nextSeenEpochs(
    tx,
    line,
    rows.map(({ epoch }) => epoch),
  );
  const isSeen = ({ epoch }: Mark): boolean => seenAt.get(epoch) !== undefined;
  const hidden = await hiddenBy(tx, line, rows);
  const taken = firstThatFit(
    rows,
    (row, index) => (isSeen(row) ? 0 : row.bytes) + (hidden[index]?.bytes ?? 0),
  );

  const garbage = new Map<string, Mark>();
  const nameOf = ({ key, epoch }: Mark): string => `${epoch} ${key}`;
  let found = [...taken.filter((row) => !isSeen(row)), ...hidden.slice(0, taken.length)];
  for (;;) {
    const fresh = found.filter(
      (row): row is Mark => row !== undefined && !garbage.has(nameOf(row)),
    );
    if (fresh.length === 0) break;
    for (const row of fresh) garbage.set(nameOf(row), row);
    // The rows before those may be garbage too, and lie outside the walk.
    found = await hiddenBy(tx, line, fresh);
  }
  await drop(tx, line.id, [...garbage.values()]);

  if (!line.is_receiving_fold) {
    const tombstones = taken.filter((row) => row.isTombstone && !garbage.has(nameOf(row)));
    await drop(tx, line.id, await needless(tx, line.id, tombstones));
  }
  return taken;
}

function nextByKey(
  tx: Writer,
  line: number,
  after: Mark | undefined,
  limit: number,
): Promise<Mark[]> {
  return tx.all(selectMarksByKey, { line, key: after?.key ?? "", epoch: after?.epoch ?? 0, limit });
}

/**
 * Drops the rows that no view can see, now that the epochs `from` to `to` are no longer held.
 * Only rows written between the pins on either side can have become garbage, or hide any.
 */
export async function* sweep(
  store: Store,
  id: number,
  { from, to }: { from: number; to: number },
  size: SliceSize,
): AsyncGenerator<void> {
  const { above, upTo } = await store.write(async (tx) => {
    const line = await loadLine(tx, id);
    // From here on, writes remove what they hide, so this sweep leaves nothing behind.
    await changeLine(tx, id, { held_epoch: (await lastHeldEpoch(tx, line)) ?? WHOLE_LINE });
    return {
      above: Math.min(from, (await lastSeenEpoch(tx, line)) ?? WHOLE_LINE),
      upTo: (await nextSeenEpochs(tx, line, [to])).get(to) ?? line.epoch,
    };
  });
  if (above === upTo) return;

  yield* walkInSlices(store, size, {
    next(tx, after, limit) {
      if (above === WHOLE_LINE) return nextByKey(tx, id, after, limit);
      const { key, epoch } = after ?? { key: "", epoch: above + 1 };
      return tx.all(selectMarksByEpoch, { line: id, key, epoch, upTo, limit });
    },
    take: async (tx, rows) => sweepRows(tx, await loadLine(tx, id), rows),
  });
}

/** Drops every row of a line that nothing holds. */
export function empty(store: Store, line: number, size: SliceSize): AsyncGenerator<void> {
  return walkInSlices(store, size, {
    next: (tx, after, limit) => nextByKey(tx, line, after, limit),
    async take(tx, rows) {
      const taken = firstThatFit(rows, ({ bytes }) => bytes);
      const { key: last, epoch } = taken.at(-1) as Mark;
      const range = { line, first: (taken[0] as Mark).key, last, epoch };
      const dropped = await tx.run(deletePlainRecordsBetween, range);
      await countRows(tx, line, -dropped);
      const spared = taken.length - dropped;
      if (spared > 0) await drop(tx, line, await nextByKey(tx, line, undefined, spared));
      return taken;
    },
  });
}
