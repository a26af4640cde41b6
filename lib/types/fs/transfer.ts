import { ApiError, quote } from "@/lib/core/errors";
import { MAX_KEY_BYTES } from "@/lib/core/limits";
import type { Draft } from "@/lib/primitives/draft";
import { findSlot, getItem } from "@/lib/primitives/items";
import { writeLarge } from "@/lib/primitives/large-write";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import type { Change } from "@/lib/workspace/audit";
import { putEntry, removeEntry } from "./entries";
import type { FileInfo, Transfer } from "./schemas";
import {
  describeDirectory,
  describeEntry,
  type FileAttrs,
  type FileItem,
  findItem,
  isDirectory,
  noSuchPath,
  parentsOf,
  pathOf,
} from "./tree";
import { walkDirectory } from "./walk";

type Mode = "move" | "copy";

function requireApart({ from, to }: Transfer): void {
  if (!`${from}/`.startsWith(`${to}/`) && !to.startsWith(`${from}/`)) return;
  throw new ApiError("invalid_request", "to: must not be from, be inside it, or hold it");
}

/** A blob is shared, not copied. */
async function transferEntry(
  draft: Draft,
  mode: Mode,
  from: string,
  to: string,
  knownDirs?: Set<string>,
): Promise<FileItem> {
  if (Buffer.byteLength(pathOf(to)) > MAX_KEY_BYTES) {
    const problem = `would make a path of more than ${MAX_KEY_BYTES} bytes from ${quote(from)}`;
    throw new ApiError("invalid_request", `to: ${problem}`);
  }
  const item = (await getItem<FileAttrs>(draft.head, from, draft.now)) as FileItem;
  // First, so that a move needs no room for two copies.
  if (mode === "move") await removeEntry(draft, item);
  const size = item.size - Buffer.byteLength(from) + Buffer.byteLength(to);
  return putEntry(draft, await findSlot(draft, to), { ...item, size }, knownDirs);
}

function changeOf(mode: Mode, { from, to }: Transfer, { type }: FileInfo): Change {
  const targets = mode === "move" ? [from, to] : [to];
  if (type === "file") return { targets };
  const sharedParent = parentsOf(from).findLast((dir) => to.startsWith(dir)) ?? "";
  return { targets, covers: mode === "move" ? sharedParent : `${to}/` };
}

export function transfer(ctx: PrimitiveContext, mode: Mode, input: Transfer): Promise<FileInfo> {
  requireApart(input);
  const { from, to, overwrite } = input;
  const change = (result: FileInfo): Change => changeOf(mode, input, result);
  return writeLarge(ctx, change, async function* (first) {
    const { head } = first;
    const isFile = (await findItem(head, from)) !== undefined;
    if (!isFile && !(await isDirectory(head, from))) throw noSuchPath(from);
    if (!overwrite && ((await findItem(head, to)) || (await isDirectory(head, to)))) {
      throw new ApiError("conflict", `to: ${quote(to)} already exists, and overwrite is not set`);
    }
    if (isFile) return describeEntry(to, await transferEntry(first, mode, from, to));

    const knownDirs = new Set<string>();
    const last = yield* walkDirectory(first, `${from}/`, async (draft, { key }) => {
      await transferEntry(draft, mode, key, to + key.slice(from.length), knownDirs);
    });
    return describeDirectory(last.head, `${to}/`);
  });
}
