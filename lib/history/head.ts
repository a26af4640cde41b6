import { insertLooseBlob } from "@/lib/store/queries/blobs";
import {
  type Body,
  type Columns,
  deletePlainRecordsAbove,
  deleteRecord,
  deleteRecordsAbove,
  insertRecord,
  type RecordId,
  type RecordRemoval,
  selectRecordAbove,
  updateRecord,
} from "@/lib/store/queries/records";
import type { LineRow } from "@/lib/store/schema/history";
import type { Writer } from "@/lib/store/store";
import { countRows, loadAncestors, loadLine, type Point } from "./lines";
import { lookUpEach } from "./look-up";
import { type Entry, liveValue, View } from "./view";

/** A key starts with an ASCII letter or sign, and holds no U+0000; nor does a text body. */
export interface NewEntry extends Entry {
  /** The hash of a blob to keep for as long as any view has this value. */
  blob?: string;
}

type EntryOrTombstone = Omit<NewEntry, "meta"> & { meta: string | null };
type Row = RecordId & Columns;

function tombstoneOf(key: string): EntryOrTombstone {
  return { key, meta: null, body: null };
}

function rowOf({ id: line, epoch }: LineRow, { key, meta, body, blob }: EntryOrTombstone): Row {
  const text = typeof body === "string" ? body : null;
  const bytes = typeof body === "string" ? null : body;
  return { line, key, epoch, meta, text, bytes, blob_hash: blob ?? null };
}

/** The writable end of a line. It sees its own writes, staged ones too. */
export class Head extends View {
  constructor(
    override readonly tx: Writer,
    readonly line: number,
  ) {
    super(tx);
  }

  async chain(): Promise<Point[]> {
    const newest = { line: this.line, epoch: Number.MAX_SAFE_INTEGER };
    return [newest, ...(await loadAncestors(this.tx, this.line))];
  }

  put(key: string, meta: string, body: Body = null, blob?: string): Promise<void> {
    return this.putAll([{ key, meta, body, blob }]);
  }

  async putAll(entries: readonly NewEntry[]): Promise<void> {
    await this.write(await loadLine(this.tx, this.line), entries);
  }

  /** A faster `putAll`, for keys that have never been used, such as those that hold a new id. */
  async addAll(entries: readonly NewEntry[]): Promise<void> {
    const line = await loadLine(this.tx, this.line);
    await this.insert(entries.map((entry) => rowOf(line, entry)));
  }

  delete(key: string): Promise<void> {
    return this.deleteAll([key]);
  }

  async deleteAll(keys: readonly string[]): Promise<void> {
    const line = await loadLine(this.tx, this.line);
    const needed = await needTombstones(this.tx, line, keys);
    const covering = keys.filter((_, index) => needed[index]);
    const others = keys.filter((_, index) => !needed[index]);
    await this.write(line, covering.map(tombstoneOf));
    await this.dropUnheld(line, others);
  }

  /** An update and then an insert rather than an upsert, because folds need the line's size. */
  private async write(line: LineRow, entries: readonly EntryOrTombstone[]): Promise<void> {
    const rows = entries.map((entry) => rowOf(line, entry));
    const updated = await this.tx.runEach(updateRecord, rows);
    if (!updated.includes(0)) return;
    const added = rows.filter((_, index) => updated[index] === 0);
    if (!hasOneUnheldEpoch(line)) {
      const keys = added.map(({ key }) => key);
      await this.dropUnheld(line, keys);
    }
    await this.insert(added);
  }

  private async insert(rows: Row[]): Promise<void> {
    const { tx } = this;
    const inserted = await tx.runEach(insertRecord, rows);
    // A row that is in the way names a blob, or its key is in the list twice.
    for (const row of rows.filter((_, index) => inserted[index] === 0)) {
      await dropRows(tx, deleteRecord, row);
      await tx.run(insertRecord, row);
    }
    await countRows(tx, this.line, rows.length);
  }

  /** Drops the rows of these keys that only the head can see. */
  private async dropUnheld(line: LineRow, keys: readonly string[]): Promise<void> {
    const { tx } = this;
    const ids = keys.map((key) => ({ line: line.id, key, epoch: line.held_epoch }));
    const dropped = await tx.runEach(deletePlainRecordsAbove, ids);
    await countRows(tx, line.id, -dropped.reduce((sum, count) => sum + count, 0));
    // Any row that is left names a blob.
    const unsure = hasOneUnheldEpoch(line) ? ids.filter((_, index) => dropped[index] === 0) : ids;
    const left = await tx.oneEach(selectRecordAbove, unsure);
    for (const id of unsure.filter((_, index) => left[index])) {
      await dropRows(tx, deleteRecordsAbove, id);
    }
  }
}

function hasOneUnheldEpoch({ epoch, held_epoch }: LineRow): boolean {
  return held_epoch >= epoch - 1;
}

/** The one way in which rows go, so that clean-up hears of every blob that they named. */
export async function dropRows(tx: Writer, removal: RecordRemoval, id: RecordId): Promise<void> {
  const hashes = await tx.all(removal, id);
  for (const hash of hashes) if (hash !== null) await tx.run(insertLooseBlob, { hash });
  await countRows(tx, id.line, -hashes.length);
}

/** For each key, whether it would still have a value without the rows that only the head sees. */
async function needTombstones(
  tx: Writer,
  line: LineRow,
  keys: readonly string[],
): Promise<boolean[]> {
  // A fold under way may yet bring in a row, or take away the tombstone, beneath any key.
  if (line.is_receiving_fold) return keys.map(() => true);
  const held = line.held_epoch < 0 ? [] : [{ line: line.id, epoch: line.held_epoch }];
  const beneath = [...held, ...(await loadAncestors(tx, line.id))];
  return (await lookUpEach(tx, beneath, keys, "meta")).map((row) => liveValue(row) !== undefined);
}
