// The blobs that a store needs, for checks and backups.
import { createHash } from "node:crypto";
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
  { hash, size }: NamedBlob,
): AsyncGenerator<Buffer> {
  const digest = createHash("sha256");
  let found = 0;
  // One byte further than it should reach, to notice a blob that has grown.
  for await (const chunk of blobs.read(hash, { start: 0, end: size })) {
    found += chunk.length;
    if (found > size) throw new Error(`it has more than its ${size} bytes`);
    digest.update(chunk);
    yield chunk;
  }
  if (found < size) throw new Error(`it has ${found} of its ${size} bytes`);
  if (digest.digest("hex") !== hash) throw new Error("its bytes do not match its hash");
}
