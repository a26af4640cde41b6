import { once } from "node:events";
import { PassThrough, pipeline, type Readable } from "node:stream";
import { readData } from "@/lib/primitives/data";
import { getItem, type Item } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import type { ByteRange } from "@/lib/store/blobs/blob-store";
import type { App } from "@/lib/workspace/app";
import { BlobHold, withHold } from "./blobs";
import type { ContentAttrs } from "./write";

/** Content on its way out, for the API to answer with. */
export interface Download {
  key: string;
  size: number;
  etag: string;
  contentType: string;
  updatedAt: number;
  headers: Record<string, string>;
  open(range?: ByteRange): Buffer | Readable;
  /** Set if what `open` gives is only a selection, of unknown size. */
  isExcerpt?: boolean;
}

export function etagOf({ sha256 }: ContentAttrs): string {
  return `"${sha256}"`;
}

/** Runs `use` on an item, whose content can be opened until it returns. */
export function withContent<Attrs extends ContentAttrs, T>(
  ctx: PrimitiveContext,
  key: string,
  use: (item: Item<Attrs> | undefined) => Promise<T> | T,
): Promise<T> {
  return withHold(ctx.app, async (hold) => {
    const read = readData(ctx, async (view, now) => [await getItem<Attrs>(view, key, now)]);
    return use((await hold.addFound(read))[0]);
  });
}

/** For an item read with its body, and held or pinned. A stream has its own hold until it closes. */
export function openContent(
  app: App,
  { blob, body, attrs }: Item<ContentAttrs>,
  range: ByteRange = { start: 0, end: attrs.size - 1 },
): Buffer | Readable {
  const blobBytes = attrs.size - (body?.length ?? 0);
  const inBody = (at: number): number => Math.max(0, at - blobBytes);
  const tail = (body as Buffer | null)?.subarray(inBody(range.start), inBody(range.end + 1));
  if (!blob || range.start >= blobBytes) return tail as Buffer;
  const hold = new BlobHold(app);
  hold.add(blob);
  const head = app.blobs
    .read(blob, { start: range.start, end: Math.min(range.end, blobBytes - 1) })
    .once("close", () => hold.release());
  if (!tail?.length) return head;
  // A failure of either stream destroys the other, whose reader reports it.
  return pipeline(head, new PassThrough({ flush: (done) => done(null, tail) }), () => {});
}

/** Waits for the first bytes, so that a blob store that is away fails a call before its headers go. */
export async function started<Body extends Buffer | Readable>(content: Body): Promise<Body> {
  if (!Buffer.isBuffer(content)) await once(content, "readable");
  return content;
}

export async function* contentChunks(app: App, item: Item<ContentAttrs>): AsyncGenerator<Buffer> {
  const content = openContent(app, item);
  yield* Buffer.isBuffer(content) ? [content] : content;
}

export function downloadOf(
  app: App,
  item: Item<ContentAttrs>,
  contentType: string,
  headers: Download["headers"],
): Download {
  return {
    key: item.key,
    size: item.attrs.size,
    etag: etagOf(item.attrs),
    contentType,
    updatedAt: item.updated_at,
    headers,
    open: (range) => openContent(app, item, range),
  };
}
