// What edits and appends share. New content is made outside the write, which only checks that it
// still applies.
import { ApiError, quote } from "@/lib/core/errors";
import { type BlobHold, withHold } from "@/lib/primitives/content/blobs";
import { withContent } from "@/lib/primitives/content/read";
import type { Content } from "@/lib/primitives/content/write";
import { writeData } from "@/lib/primitives/data";
import { requireVersion } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import type { Change } from "@/lib/workspace/audit";
import { partOf } from "@/lib/workspace/callers";
import { exclusively } from "@/lib/workspace/locks";
import { type FileItem, findItem } from "./files";
import type { FileInfo, FileText } from "./schemas";
import { applyWriteFile } from "./write";

const MAX_ATTEMPTS = 20;

type Target = Pick<FileText, "path" | "if_version">;
type Rewrite = (file: FileItem | undefined, hold: BlobHold) => Promise<Content>;

/** Gives nothing if another write changed the file meanwhile. */
function attempt(
  ctx: PrimitiveContext,
  { path, if_version }: Target,
  rewrite: Rewrite,
): Promise<FileInfo | undefined> {
  return withHold(ctx.app, async (hold) => {
    const { before, content } = await withContent(ctx, path, async (file?: FileItem) => {
      requireVersion({ key: path, stored: file, live: file }, if_version, "file");
      return { before: file?.attrs.sha256, content: await rewrite(file, hold) };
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
export function rewriteFile(
  ctx: PrimitiveContext,
  target: Target,
  rewrite: Rewrite,
): Promise<FileInfo> {
  return exclusively(ctx.app, `file ${ctx.primitive.id}/${target.path}`, async () => {
    for (let tries = 0; tries < MAX_ATTEMPTS; tries++) {
      const info = await attempt(ctx, target, rewrite);
      if (info) return info;
    }
    throw new ApiError("conflict", `other writes keep changing ${quote(target.path)}; try again`);
  });
}
