// The blobs that a store needs, for checks and backups.
import { createHash } from "node:crypto";
import { quote } from "@/lib/core/errors";
import { viewAt } from "@/lib/history/view";
import { ITEM_PREFIX, readSlot } from "@/lib/primitives/items";
import type { BlobStore } from "@/lib/store/blobs/blob-store";
import { selectBlobRecords } from "@/lib/store/queries/named-blobs";
import type { Reader } from "@/lib/store/store";
import type { ContentAttrs } from "./write";

const ROWS_PER_BATCH = 100;

export interface NamedBlob {
  hash: string;
  size: number;
  /** One file or object that has this content. */
  key: string;
}

/** The next few blobs that records name, in order of hash. */
export async function namedBlobs(tx: Reader, after: string): Promise<NamedBlob[]> {
  const batch: NamedBlob[] = [];
  for (const row of await tx.all(selectBlobRecords, { after, limit: ROWS_PER_BATCH })) {
    if (row.blob_hash === batch.at(-1)?.hash) continue;
    const key = row.key.slice(ITEM_PREFIX.length);
    const { stored } = await readSlot<ContentAttrs>(viewAt(tx, row), key, 0, "whole");
    // Whatever the record holds itself follows the blob.
    const size = (stored?.attrs.size ?? 0) - (stored?.body?.length ?? 0);
    batch.push({ hash: row.blob_hash, size, key });
  }
  return batch;
}

/** A blob's bytes. It throws, at the latest at their end, unless they are the right ones. */
export async function* verifiedBlob(
  blobs: BlobStore,
  { hash, size, key }: NamedBlob,
): AsyncGenerator<Buffer> {
  const fault = (problem: string): Error => new Error(`blob ${hash} of ${quote(key)}: ${problem}`);
  const found = await blobs.size(hash);
  if (found === undefined) throw fault("it is missing");
  if (found !== size) throw fault(`it has ${found} bytes instead of ${size}`);
  const digest = createHash("sha256");
  for await (const chunk of blobs.read(hash, { start: 0, end: size - 1 })) {
    digest.update(chunk);
    yield chunk;
  }
  if (digest.digest("hex") !== hash) throw fault("its bytes do not match its hash");
}
