// Edits and appends. New content is made outside the write, which only checks that it still applies.

import { buffer } from "node:stream/consumers";
import { ApiError, quote } from "@/lib/core/errors";
import { MAX_CONTENT_BYTES, MAX_EDIT_BYTES } from "@/lib/core/limits";
import { withHold } from "@/lib/primitives/content/blobs";
import { contentChunks, withContent } from "@/lib/primitives/content/read";
import { storeContent } from "@/lib/primitives/content/write";
import { writeData } from "@/lib/primitives/data";
import { requireVersion } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import type { Change } from "@/lib/workspace/audit";
import { partOf } from "@/lib/workspace/callers";
import { exclusively } from "@/lib/workspace/locks";
import { refuseMissingFile } from "./read";
import type { EditFile, FileInfo, FileText } from "./schemas";
import { runTextTask } from "./text/tasks";
import { type FileItem, findItem } from "./tree";
import { applyWriteFile } from "./write";

const MAX_ATTEMPTS = 20;

type Target = Pick<FileText, "path" | "if_version">;
type Rewrite = (file: FileItem | undefined) => AsyncIterable<Buffer>;

/** Gives nothing if another write changed the file meanwhile. */
function attempt(
  ctx: PrimitiveContext,
  { path, if_version }: Target,
  rewrite: Rewrite,
): Promise<FileInfo | undefined> {
  return withHold(ctx.app, async (hold) => {
    const { before, content } = await withContent(ctx, path, async (file?: FileItem) => {
      requireVersion({ key: path, stored: file, live: file }, if_version, "file");
      return { before: file?.attrs.sha256, content: await storeContent(hold, rewrite(file)) };
    });
    const change = (info?: FileInfo): Change | undefined => info && { targets: [path] };
    return writeData(partOf(ctx), change, async (draft) => {
      if ((await findItem(draft.head, path))?.attrs.sha256 !== before) return undefined;
      const info = await applyWriteFile(draft, path, content, { if_version });
      await ctx.remember?.(draft.tx, info);
      return info;
    });
  });
}

/** Rewrites of a file take turns: were they to race, all but one would work in vain. */
function rewriteFile(ctx: PrimitiveContext, target: Target, rewrite: Rewrite): Promise<FileInfo> {
  return exclusively(ctx.app, `file ${ctx.primitive.id}/${target.path}`, async () => {
    for (let tries = 0; tries < MAX_ATTEMPTS; tries++) {
      const info = await attempt(ctx, target, rewrite);
      if (info) return info;
    }
    throw new ApiError("conflict", `other writes keep changing ${quote(target.path)}; try again`);
  });
}

export function editFile(
  ctx: PrimitiveContext,
  edit: EditFile,
  signal: AbortSignal,
): Promise<FileInfo> {
  const subject = `file ${quote(edit.path)}`;
  return rewriteFile(ctx, edit, async function* (file) {
    if (!file) return await refuseMissingFile(ctx, edit.path);
    if (file.attrs.size > MAX_EDIT_BYTES) {
      const problem = `is over ${MAX_EDIT_BYTES} bytes, the most that an edit takes`;
      throw new ApiError("payload_too_large", `${subject} ${problem}`);
    }
    const bytes = await buffer(contentChunks(ctx.app, file));
    const result = await runTextTask(ctx.app, "replaceText", { bytes, edit }, signal);
    if ("problem" in result) throw new ApiError(result.code, `${subject} ${result.problem}`);
    yield Buffer.from(result.bytes.buffer);
  });
}

export function appendToFile(ctx: PrimitiveContext, input: FileText): Promise<FileInfo> {
  const added = Buffer.from(input.text);
  return rewriteFile(ctx, input, async function* (file) {
    if ((file?.attrs.size ?? 0) + added.length > MAX_CONTENT_BYTES) {
      const problem = `would take the file over ${MAX_CONTENT_BYTES} bytes`;
      throw new ApiError("payload_too_large", `text: ${problem}`);
    }
    if (file) yield* contentChunks(ctx.app, file);
    yield added;
  });
}
