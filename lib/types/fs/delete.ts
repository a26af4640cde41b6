import { ApiError, quote } from "@/lib/core/errors";
import { MAX_TRANSACTION_TREE_ITEMS } from "@/lib/core/limits";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import { takeItems } from "@/lib/primitives/items";
import { runUnsliced, type SlicedWork, writeLarge } from "@/lib/primitives/large-write";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import type { Change } from "@/lib/workspace/audit";
import { type FileAttrs, notAFile } from "./files";
import type { DeletedFiles } from "./schemas";
import { removeEntries, walkDirectory } from "./tree";
import { type Expectation, findExpected } from "./write";

interface Scope extends Expectation {
  recursive?: boolean | null;
}

/** Deletes a file or an empty directory, and returns the number of files deleted. */
async function removePath(draft: Draft, path: string, scope: Scope): Promise<number> {
  const { live } = await findExpected(draft, path, scope);
  if (live) return removeEntries(draft, [live]);

  const prefix = `${path}/`;
  const [first, second] = await takeItems<FileAttrs>(draft.head, { prefix }, draft.now, 2);
  if (!first) return 0;
  if (scope.if_version === 0) throw notAFile(path);
  if (first.key === prefix && !second) return removeEntries(draft, [first]);
  throw new ApiError("conflict", `the directory ${quote(path)} is not empty; add recursive=1`);
}

/** A condition is about one file. */
function isOfTree({ recursive, if_version, conditions = {} }: Scope): boolean {
  const condition = if_version ?? conditions["if-match"] ?? conditions["if-none-match"];
  return Boolean(recursive) && (condition ?? conditions["if-unmodified-since"]) === undefined;
}

export function changeOfDelete(path: string, scope: Scope): Change {
  return { targets: [path], covers: isOfTree(scope) ? `${path}/` : undefined };
}

function treeRemoval(path: string, maxItems = Number.POSITIVE_INFINITY): SlicedWork<DeletedFiles> {
  return async function* (first) {
    let [visited, deleted] = [0, 0];
    const last = yield* walkDirectory(first, { prefix: `${path}/` }, async (draft, items) => {
      visited += items.length;
      if (visited > maxItems) {
        const problem = `holds over ${maxItems} entries, too many for a transaction`;
        throw new ApiError("payload_too_large", `path: ${problem}; delete it in a call of its own`);
      }
      deleted += await removeEntries(draft, items);
    });
    return { deleted: deleted || (await removePath(last, path, {})) };
  };
}

/** It cannot pause for other writers, as a delete by itself does, so its size is limited. */
export async function applyDeletePath(
  draft: Draft,
  path: string,
  scope: Scope,
): Promise<DeletedFiles> {
  if (isOfTree(scope)) return runUnsliced(treeRemoval(path, MAX_TRANSACTION_TREE_ITEMS), draft);
  return { deleted: await removePath(draft, path, scope) };
}

export function deletePath(
  ctx: PrimitiveContext,
  path: string,
  scope: Scope,
): Promise<DeletedFiles> {
  const change = changeOfDelete(path, scope);
  if (isOfTree(scope)) return writeLarge(ctx, change, treeRemoval(path));
  return writeData(ctx, change, (draft) => applyDeletePath(draft, path, scope));
}
