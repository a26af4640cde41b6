import { posix } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { constants, createGzip } from "node:zlib";
import { type Pack, pack } from "tar-stream";
import { KIB } from "@/lib/core/limits";
import { contentChunks, started } from "@/lib/primitives/content/read";
import { readData } from "@/lib/primitives/data";
import { pinForExport, pinnedItems } from "@/lib/primitives/export";
import { whilePinned } from "@/lib/primitives/pinned";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import {
  type FileAttrs,
  type FileItem,
  isDirKey,
  pathOf,
  requireDirectory,
} from "@/lib/types/fs/files";
import type { App } from "@/lib/workspace/app";

const GZIP_CHUNK_BYTES = 256 * KIB;

async function addEntry(app: App, tar: Pack, name: string, item: FileItem): Promise<void> {
  const { size, executable } = item.attrs;
  const type = isDirKey(name) ? "directory" : "file";
  const mode = type === "directory" || executable ? 0o755 : 0o644;
  const header = { name, type, size, mode, mtime: new Date(item.updated_at) } as const;
  if (item.blob) {
    return pipeline(
      contentChunks(app, item),
      tar.entry(header) as unknown as NodeJS.WritableStream,
    );
  }
  return new Promise((resolve, reject) => {
    const done = (error?: Error | null): void => (error ? reject(error) : resolve());
    tar.entry(header, (item.body as Buffer | null) ?? "", done).on("error", reject);
  });
}

/** Joins small pieces, since each write to zlib is a trip to another thread. */
async function* inLargeChunks(pieces: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const pending: Buffer[] = [];
  let bytes = 0;
  for await (const piece of pieces) {
    pending.push(piece);
    bytes += piece.length;
    if (bytes < GZIP_CHUNK_BYTES) continue;
    yield Buffer.concat(pending.splice(0));
    bytes = 0;
  }
  yield Buffer.concat(pending);
}

/** A tar.gz of a directory as it is now, however long it takes to read. */
export async function packArchive(
  ctx: PrimitiveContext,
  dir: string,
): Promise<{ filename: string; content: Readable }> {
  const { app, primitive } = ctx;
  await readData(ctx, (view) => requireDirectory(view, dir));
  const { lease, now } = await pinForExport(ctx, dir ? [pathOf(dir)] : []);
  const tar = pack();
  const content = createGzip({ level: constants.Z_BEST_SPEED, chunkSize: GZIP_CHUNK_BYTES });
  const closed = new AbortController();
  content.once("close", () => {
    closed.abort();
    tar.destroy();
  });
  // A failure destroys `content`, whose reader reports it.
  pipeline(inLargeChunks(tar as AsyncIterable<Buffer>), content).catch(() => {});
  whilePinned(app, lease, async (read) => {
    for await (const items of pinnedItems<FileAttrs>({ read, now, signal: closed.signal }, dir)) {
      for (const item of items) {
        if (item.key !== dir) await addEntry(app, tar, item.key.slice(dir.length), item);
      }
    }
    tar.finalize();
  }).catch((error) => content.destroy(error));
  const name = posix.basename(dir) || `${primitive.group_name}-${primitive.name}`;
  return { filename: `${name}.tar.gz`, content: await started(content) };
}
