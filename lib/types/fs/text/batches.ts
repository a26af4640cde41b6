// The text of a directory's files, in batches that a thread can search.
import { keyAfter } from "@/lib/core/key-order";
import { MAX_GREP_LINE_BYTES, MAX_INLINE_BYTES, MIB } from "@/lib/core/limits";
import { Pace } from "@/lib/core/pace";
import type { View } from "@/lib/history/view";
import { BlobHold } from "@/lib/primitives/content/blobs";
import { contentChunks } from "@/lib/primitives/content/read";
import { readData } from "@/lib/primitives/data";
import { getItem, scanItems } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import {
  ANY_TIME,
  type FileAttrs,
  type FileItem,
  isDirKey,
  requireDirectory,
} from "@/lib/types/fs/files";
import { globMatcher } from "@/lib/types/fs/glob";
import { atLineEnds, selectLines } from "@/lib/types/fs/lines";
import type { Grep } from "@/lib/types/fs/schemas";

const FILES_PER_BATCH = 500;
const BYTES_PER_BATCH = MIB;

/** The last line that an earlier page gave. */
export interface Place {
  path: string;
  line: number;
}

/** A run of lines. `after` counts the lines left out before the file's first piece. */
export interface Piece {
  path: string;
  after: number;
  parts: Buffer[];
  size: number;
}

/** The files to search, with their bodies. Each can be opened until the next is asked for. */
async function* filesFrom(
  ctx: PrimitiveContext,
  { dir, glob }: Grep,
  firstPath: string,
): AsyncGenerator<FileItem> {
  const isWanted = globMatcher(glob, dir);
  async function readBatch(view: View, start: string): Promise<FileItem[]> {
    if (start === "") await requireDirectory(view, dir);
    const files: FileItem[] = [];
    const pace = new Pace();
    let bytes = 0;
    const range = { prefix: dir, start, bodies: !glob, expect: FILES_PER_BATCH / 4 };
    for await (const item of scanItems<FileAttrs>(view, range, ANY_TIME)) {
      await pace.breathe();
      if (isDirKey(item.key) || !isWanted(item.key)) continue;
      files.push(glob ? ((await getItem(view, item.key, ANY_TIME)) as FileItem) : item);
      bytes += Math.min(item.size, MAX_INLINE_BYTES);
      if (files.length === FILES_PER_BATCH || bytes >= BYTES_PER_BATCH) break;
    }
    return files;
  }

  const hold = new BlobHold(ctx.app);
  try {
    for (let start = firstPath; ; hold.release()) {
      const files = await hold.addFound(readData(ctx, (view) => readBatch(view, start)));
      const last = files.at(-1);
      if (!last) return;
      yield* files;
      start = keyAfter(last.key);
    }
  } finally {
    hold.release();
  }
}

/** Like grep, we take a file with a zero byte near its start to be binary. */
function isBinary(firstChunk: Buffer): boolean {
  return firstChunk.subarray(0, MAX_INLINE_BYTES).includes(0);
}

async function* textChunks(ctx: PrimitiveContext, file: FileItem): AsyncGenerator<Buffer> {
  let isFirst = true;
  for await (const chunk of contentChunks(ctx.app, file)) {
    if (isFirst && isBinary(chunk)) return;
    isFirst = false;
    yield chunk;
  }
}

/** The text of a file after so many lines, in runs of whole lines. */
function runsOf(
  ctx: PrimitiveContext,
  file: FileItem,
  after: number,
): AsyncIterable<Buffer[]> | Buffer[][] {
  const body = file.body as Buffer;
  if (!file.blob && after === 0) return isBinary(body) ? [] : [[body]];
  return atLineEnds(selectLines(textChunks(ctx, file), after + 1), MAX_GREP_LINE_BYTES);
}

/** In memory of their own, which a thread can take over without another copy. */
export function joined(batch: Piece[]): { bytes: Buffer; sizes: number[] } {
  const sizes = batch.map(({ size }) => size);
  const bytes = Buffer.allocUnsafeSlow(sizes.reduce((sum, size) => sum + size, 0));
  let at = 0;
  for (const { parts } of batch) for (const part of parts) at += part.copy(bytes, at);
  return { bytes, sizes };
}

/** It ends with a batch even if that is empty, so that a bad pattern is always noticed. */
export async function* batchesFrom(
  ctx: PrimitiveContext,
  input: Grep,
  place: Place,
): AsyncGenerator<Piece[]> {
  let batch: Piece[] = [];
  let batchBytes = 0;
  for await (const file of filesFrom(ctx, input, place.path)) {
    const after = file.key === place.path ? place.line : 0;
    for await (const parts of runsOf(ctx, file, after)) {
      const size = parts.reduce((sum, { length }) => sum + length, 0);
      batchBytes += size;
      batch.push({ path: file.key, after, parts, size });
      if (batch.length < FILES_PER_BATCH && batchBytes < BYTES_PER_BATCH) continue;
      yield batch;
      [batch, batchBytes] = [[], 0];
    }
  }
  yield batch;
}
