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
import { View } from "./view";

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
    await this.write(await loadLine(this.tx, this.line), key, meta, body, blob);
  }

  /** A faster `put`, for a key that has never been used, such as one that holds a new id. */
  async add(key: string, meta: string, body: Body = null): Promise<void> {
    const row = rowOf(await loadLine(this.tx, this.line), key, meta, body);
    await countRows(this.tx, this.line, await this.tx.run(insertRecord, row));
  }

  async delete(key: string): Promise<void> {
    const line = await loadLine(this.tx, this.line);
    // A fold under way may yet bring in a row, or take away the tombstone, beneath this key.
    const needsTombstone =
      line.is_receiving_fold || (await isLiveBeneath(this.tx, line.id, line.held_epoch + 1, key));
    if (needsTombstone) await this.write(line, key, null, null);
    else await this.dropUnheld(line, key);
  }

  private async dropUnheld({ id, epoch, held_epoch }: LineRow, key: string): Promise<void> {
    const { tx } = this;
    const hasOneUnheldEpoch = held_epoch === epoch - 1;
    if (hasOneUnheldEpoch && (await tx.run(deletePlainRecord, { line: id, key, epoch })) > 0) {
      await countRows(tx, id, -1);
    } else {
      await dropRows(tx, deleteRecordsAbove, { line: id, key, epoch: held_epoch });
    }
  }

  private async write(
    line: LineRow,
    key: string,
    meta: string | null,
    body: Body,
    blob?: string,
  ): Promise<void> {
    const row = rowOf(line, key, meta, body, blob);
    // Two statements rather than an upsert, because folds need to know the line's size.
    if ((await this.tx.run(updateRecord, row)) > 0) return;
    if (line.held_epoch < line.epoch - 1) await this.dropUnheld(line, key);
    if ((await this.tx.run(insertRecord, row)) === 0) {
      // The row in the way names a blob.
      await dropRows(this.tx, deleteRecord, row);
      await this.tx.run(insertRecord, row);
    }
    await countRows(this.tx, line.id, 1);
  }
}

/** The one way in which rows go, so that clean-up hears of every blob that they named. */
export async function dropRows(tx: Writer, removal: RecordRemoval, id: RecordId): Promise<void> {
  const hashes = await tx.all(removal, id);
  for (const hash of hashes) if (hash !== null) await tx.run(insertLooseBlob, { hash });
  await countRows(tx, id.line, -hashes.length);
}

/** Whether a key would be live without its rows from this epoch up. */
export async function isLiveBeneath(
  tx: Writer,
  line: number,
  epoch: number,
  key: string,
): Promise<boolean> {
  const ancestors = await loadAncestors(tx, line);
  return isLive(tx, epoch > 0 ? [{ line, epoch: epoch - 1 }, ...ancestors] : ancestors, key);
}
