// Storing the bytes of a file or an object: in its record if they are few, or else as a blob.
import { createHash } from "node:crypto";
import { MAX_CONTENT_BYTES, MAX_INLINE_BYTES, MIB } from "@/lib/core/limits";
import type { ItemContent } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { chunksOf, type Upload } from "@/lib/primitives/upload";
import { loadGroup } from "@/lib/workspace/groups";
import { loadRoom, requireRoom } from "@/lib/workspace/plans";
import { type BlobHold, withHold } from "./blobs";
import { Spool } from "./spool";

export interface ContentAttrs {
  size: number;
  sha256: string;
}

export interface Content extends ContentAttrs {
  /** The hash of the blob that holds the bytes, if they are many. */
  blob?: string;
  /** The bytes, or with a blob those that appends have added after it. */
  body: Buffer | null;
}

/** An item that holds content. Its key counts towards its size, as `otherBytes` do. */
export function contentItem<Attrs>(
  key: string,
  { size, sha256, blob, body }: Content,
  attrs: Attrs,
  otherBytes = 0,
): ItemContent<Attrs & ContentAttrs> {
  return {
    size: Buffer.byteLength(key) + size + otherBytes,
    expires_at: null,
    attrs: { ...attrs, size, sha256 },
    body,
    blob,
  };
}

/** Call it outside any write, and keep the hold until a record names the content. */
export async function storeContent(
  hold: BlobHold,
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
): Promise<Content> {
  const hash = createHash("sha256");
  const spool = new Spool(hold.app);
  try {
    for await (const chunk of chunks) {
      // Hashing a large chunk at once would hold up other callers.
      for (let at = 0; at < chunk.length; at += MIB) {
        const piece = chunk.subarray(at, at + MIB);
        hash.update(piece);
        await spool.append(piece);
      }
    }
    const { size } = spool;
    const sha256 = hash.digest("hex");
    if (size <= MAX_INLINE_BYTES) return { size, sha256, body: spool.toBuffer() };
    await hold.addFile(sha256, await spool.toFile());
    return { size, sha256, blob: sha256, body: null };
  } finally {
    await spool.discard();
  }
}

/**
 * Returns a check that refuses so many new bytes if a cap would, even were they to replace all
 * that the primitive holds. It stops a hopeless upload early; the write makes the exact check.
 */
export async function roomCheck({
  app,
  primitive,
}: PrimitiveContext): Promise<(bytes: number) => void> {
  const room = await app.store.read(async (tx) =>
    loadRoom(tx, await loadGroup(tx, primitive.group_name)),
  );
  return (bytes) => {
    if (bytes > MAX_INLINE_BYTES) requireRoom(room, bytes - primitive.size_bytes);
  };
}

/** Takes in a whole upload, and only then starts the write that names it. */
export async function receiveContent<T>(
  ctx: PrimitiveContext,
  upload: Upload,
  write: (content: Content) => Promise<T>,
): Promise<T> {
  const chunks = chunksOf(upload, MAX_CONTENT_BYTES, await roomCheck(ctx));
  return withHold(ctx.app, async (hold) => write(await storeContent(hold, chunks)));
}
