import { ApiError, quote } from "@/lib/core/errors";
import { MAX_EDIT_BYTES } from "@/lib/core/limits";
import { contentChunks } from "@/lib/primitives/content/read";
import { storeContent } from "@/lib/primitives/content/write";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { refuseMissingFile } from "./read";
import { rewriteFile } from "./rewrite";
import type { EditFile, FileInfo } from "./schemas";
import { runTextTask } from "./text/tasks";

export function editFile(
  ctx: PrimitiveContext,
  edit: EditFile,
  signal: AbortSignal,
): Promise<FileInfo> {
  const subject = `file ${quote(edit.path)}`;
  return rewriteFile(ctx, edit, async (file, hold) => {
    if (!file) return refuseMissingFile(ctx, edit.path);
    if (file.attrs.size > MAX_EDIT_BYTES) {
      const problem = `is over ${MAX_EDIT_BYTES} bytes, the most that an edit takes`;
      throw new ApiError("payload_too_large", `${subject} ${problem}`);
    }
    const bytes = Buffer.allocUnsafeSlow(file.attrs.size);
    let filled = 0;
    for await (const chunk of contentChunks(ctx.app, file)) filled += chunk.copy(bytes, filled);
    if (filled < bytes.length) throw new Error(`the blob ${file.blob} is cut short`);
    const result = await runTextTask(ctx.app, "replaceText", { bytes, edit }, signal);
    if ("problem" in result) throw new ApiError(result.code, `${subject} ${result.problem}`);
    return storeContent(hold, [Buffer.from(result.buffer)]);
  });
}
