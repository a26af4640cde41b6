import { ApiError, quote } from "@/lib/core/errors";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import { findSlot, requireVersion, takeItems } from "@/lib/primitives/items";
import { type SlicedWork, writeLarge } from "@/lib/primitives/large-write";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import type { Change } from "@/lib/workspace/audit";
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

type Scope = { recursive?: boolean | null; if_version?: number | null };

/** A condition is about one file. */
function isOfTree({ recursive, if_version }: Scope): boolean {
  return Boolean(recursive) && (if_version ?? undefined) === undefined;
}

export function changeOfDelete(path: string, scope: Scope): Change {
  return { targets: [path], covers: isOfTree(scope) ? `${path}/` : undefined };
}

export function deletion(path: string, scope: Scope): SlicedWork<number> {
  return async function* (first) {
    if (!isOfTree(scope)) return applyDeleteFile(first, path, scope.if_version);
    let deleted = 0;
    const last = yield* walkDirectory(first, `${path}/`, async (draft, item) => {
      deleted += await removeEntry(draft, item);
    });
    return deleted || applyDeleteFile(last, path);
  };
}

export function deletePath(
  ctx: PrimitiveContext,
  path: string,
  scope: DeleteFile,
): Promise<number> {
  const change = changeOfDelete(path, scope);
  if (isOfTree(scope)) return writeLarge(ctx, change, deletion(path, scope));
  return writeData(ctx, change, (draft) => applyDeleteFile(draft, path, scope.if_version));
}
