import {
  deleteRecord,
  type RecordMark,
  selectMarksByEpoch,
  selectMarksByKey,
  selectPreviousMark,
} from "@/lib/store/queries/records";
import type { LineRow } from "@/lib/store/schema/history";
import type { Store, Writer } from "@/lib/store/store";
import { dropRows, isLiveBeneath } from "./head";
import { changeLine, loadLine } from "./lines";
import { lastHeldEpoch, lastSeenEpoch, nextSeenEpoch } from "./pins";
import { type SliceSize, walkInSlices } from "./slices";

/** As the epoch of a clean-up request: look at every row. */
export const WHOLE_LINE = -1;

/** Judges rows by the pins of one transaction. */
class Sweeper {
  private readonly nextSeen = new Map<number, number | undefined>();

  constructor(
    private readonly tx: Writer,
    private readonly line: LineRow,
  ) {}

  /** Drops the row if nothing needs it, and the older rows that it hides from every view. */
  async visit(row: RecordMark): Promise<void> {
    if ((await this.seenFrom(row.epoch)) === undefined) return this.drop(row);
    for (let older = await this.previous(row); older; older = await this.previous(older)) {
      if (((await this.seenFrom(older.epoch)) as number) < row.epoch) break;
      await this.drop(older);
    }
    if (!row.is_tombstone || this.line.is_receiving_fold) return;
    if (!(await isLiveBeneath(this.tx, this.line.id, row.epoch, row.key))) await this.drop(row);
  }

  private async previous({ key, epoch }: RecordMark): Promise<RecordMark | undefined> {
    if (epoch === 0) return undefined;
    return this.tx.one(selectPreviousMark, { line: this.line.id, key, epoch });
  }

  private async seenFrom(epoch: number): Promise<number | undefined> {
    if (!this.nextSeen.has(epoch)) {
      this.nextSeen.set(epoch, await nextSeenEpoch(this.tx, this.line, epoch));
    }
    return this.nextSeen.get(epoch);
  }

  private drop({ key, epoch }: RecordMark): Promise<void> {
    return dropRows(this.tx, deleteRecord, { line: this.line.id, key, epoch });
  }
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
      upTo: (await nextSeenEpoch(tx, line, to)) ?? line.epoch,
    };
  });
  if (above === upTo) return;

  let sweeper: Sweeper;
  yield* walkInSlices<RecordMark>(store, size, {
    async next(tx, after, limit) {
      sweeper = new Sweeper(tx, await loadLine(tx, id));
      const { key, epoch } = after ?? { key: "", epoch: above + 1 };
      return above === WHOLE_LINE
        ? tx.all(selectMarksByKey, { line: id, key, epoch, limit })
        : tx.all(selectMarksByEpoch, { line: id, key, epoch, upTo, limit });
    },
    visit: (_tx, row) => sweeper.visit(row),
  });
}
