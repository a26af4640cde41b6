import { insertLooseBlob } from "@/lib/store/queries/blobs";
import {
  type Body,
  type Columns,
  deletePlainRecord,
  deleteRecord,
  deleteRecordsAbove,
  insertRecord,
  type RecordId,
  type RecordRemoval,
  updateRecord,
} from "@/lib/store/queries/records";
import type { LineRow } from "@/lib/store/schema/history";
import type { Writer } from "@/lib/store/store";
import { countRows, loadAncestors, loadLine, type Point } from "./lines";
import { isLive } from "./look-up";
import { type Entry, View } from "./view";

function rowOf(
  { id: line, epoch }: LineRow,
  key: string,
  meta: string | null,
  body: Body,
  blob?: string,
): RecordId & Columns {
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

  /**
   * A key starts with an ASCII letter or sign, and holds no U+0000; nor does a text body.
   * `blob` is the hash of a blob to keep for as long as any view has this value.
   */
  async put(key: string, meta: string, body: Body = null, blob?: string): Promise<void> {
    const line = await loadLine(this.tx, this.line);
    await countRows(this.tx, line.id, await this.write(line, rowOf(line, key, meta, body, blob)));
  }

  async putAll(entries: readonly Entry[]): Promise<void> {
    const line = await loadLine(this.tx, this.line);
    let added = 0;
    for (const { key, meta, body } of entries) {
      added += await this.write(line, rowOf(line, key, meta, body));
    }
    await countRows(this.tx, line.id, added);
  }

  /** A faster `putAll`, for keys that have never been used, such as those that hold a new id. */
  async addAll(entries: readonly Entry[]): Promise<void> {
    const line = await loadLine(this.tx, this.line);
    let added = 0;
    for (const { key, meta, body } of entries) {
      added += await this.tx.run(insertRecord, rowOf(line, key, meta, body));
    }
    await countRows(this.tx, line.id, added);
  }

  delete(key: string): Promise<void> {
    return this.deleteAll([key]);
  }

  async deleteAll(keys: readonly string[]): Promise<void> {
    const { tx } = this;
    const line = await loadLine(tx, this.line);
    const { id, epoch, held_epoch } = line;
    const beneath = await chainBeneath(tx, id, held_epoch + 1);
    const hasOneUnheldEpoch = held_epoch === epoch - 1;
    let added = 0;
    for (const key of keys) {
      // A fold under way may yet bring in a row, or take away the tombstone, beneath this key.
      if (line.is_receiving_fold || (beneath.length > 0 && (await isLive(tx, beneath, key)))) {
        added += await this.write(line, rowOf(line, key, null, null));
      } else if (hasOneUnheldEpoch && (await tx.run(deletePlainRecord, { line: id, key, epoch }))) {
        added--;
      } else {
        await this.dropUnheld(line, key);
      }
    }
    await countRows(tx, id, added);
  }

  private dropUnheld({ id, held_epoch }: LineRow, key: string): Promise<void> {
    return dropRows(this.tx, deleteRecordsAbove, { line: id, key, epoch: held_epoch });
  }

  /** Returns how many rows it inserted, which the caller must count. */
  private async write(line: LineRow, row: RecordId & Columns): Promise<number> {
    // Two statements rather than an upsert, because folds need to know the line's size.
    if ((await this.tx.run(updateRecord, row)) > 0) return 0;
    if (line.held_epoch < line.epoch - 1) await this.dropUnheld(line, row.key);
    if ((await this.tx.run(insertRecord, row)) === 0) {
      // The row in the way names a blob.
      await dropRows(this.tx, deleteRecord, row);
      await this.tx.run(insertRecord, row);
    }
    return 1;
  }
}

/** The one way in which rows go, so that clean-up hears of every blob that they named. */
export async function dropRows(tx: Writer, removal: RecordRemoval, id: RecordId): Promise<void> {
  const hashes = await tx.all(removal, id);
  for (const hash of hashes) if (hash !== null) await tx.run(insertLooseBlob, { hash });
  await countRows(tx, id.line, -hashes.length);
}

async function chainBeneath(tx: Writer, line: number, epoch: number): Promise<Point[]> {
  const ancestors = await loadAncestors(tx, line);
  return epoch > 0 ? [{ line, epoch: epoch - 1 }, ...ancestors] : ancestors;
}

/** Whether a key would be live without its rows from this epoch up. */
export async function isLiveBeneath(
  tx: Writer,
  line: number,
  epoch: number,
  key: string,
): Promise<boolean> {
  return isLive(tx, await chainBeneath(tx, line, epoch), key);
}
