import { ApiError, quote } from "@/lib/core/errors";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import { findSlot, requireVersion, takeItems } from "@/lib/primitives/items";
import { writeLarge } from "@/lib/primitives/large-write";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { removeEntry } from "./entries";
import type { DeleteFile } from "./schemas";
import { type FileAttrs, notAFile } from "./tree";
import { walkDirectory } from "./walk";

/** Deletes a file or an empty directory, and returns the number of files deleted. */
export async function applyDeleteFile(
  draft: Draft,
  path: string,
  ifVersion?: number | null,
): Promise<number> {
  const slot = await findSlot<FileAttrs>(draft, path);
  requireVersion(slot, ifVersion, "file");
  if (slot.live) return removeEntry(draft, slot.live);

  const prefix = `${path}/`;
  const [first, second] = await takeItems<FileAttrs>(draft.head, { prefix }, draft.now, 2);
  if (!first) return 0;
  if (ifVersion === 0) throw notAFile(path);
  if (first.key === prefix && !second) return removeEntry(draft, first);
  throw new ApiError("conflict", `the directory ${quote(path)} is not empty; add recursive=1`);
}

export function deletePath(
  ctx: PrimitiveContext,
  path: string,
  { recursive, if_version }: DeleteFile,
): Promise<number> {
  // A condition is about one file.
  if (!recursive || if_version !== undefined) {
    return writeData(ctx, { targets: [path] }, (draft) => applyDeleteFile(draft, path, if_version));
  }
  const dir = `${path}/`;
  return writeLarge(ctx, { targets: [path], covers: dir }, async function* (first) {
    let deleted = 0;
    const last = yield* walkDirectory(first, dir, async (draft, item) => {
      deleted += await removeEntry(draft, item);
    });
    return deleted || applyDeleteFile(last, path);
  });
}
