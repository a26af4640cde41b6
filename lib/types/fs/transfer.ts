import { ApiError, quote } from "@/lib/core/errors";
import { MAX_KEY_BYTES } from "@/lib/core/limits";
import type { Draft } from "@/lib/primitives/draft";
import { getItem } from "@/lib/primitives/items";
import { writeLarge } from "@/lib/primitives/large-write";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import type { Change } from "@/lib/workspace/audit";
import {
  describeDirectory,
  describeEntry,
  directoriesOf,
  type FileAttrs,
  type FileItem,
  findItem,
  isDirectory,
  noSuchPath,
  pathOf,
} from "./files";
import type { FileInfo, Transfer } from "./schemas";
import { type Entries, removeEntries, TreeWriter, walkDirectory } from "./tree";

type Mode = "move" | "copy";

function requireApart({ from, to }: Transfer): void {
  if (!`${from}/`.startsWith(`${to}/`) && !to.startsWith(`${from}/`)) return;
  throw new ApiError("invalid_request", "to: must not be from, be inside it, or hold it");
}

/** The items under their new keys. A blob is shared, not copied. */
function renamed(items: FileItem[], { from, to }: Transfer): Entries {
  const growth = Buffer.byteLength(to) - Buffer.byteLength(from);
  const entries: Entries = new Map();
  for (const item of items) {
    const key = to + item.key.slice(from.length);
    if (Buffer.byteLength(pathOf(key)) > MAX_KEY_BYTES) {
      const problem = `would make a path of more than ${MAX_KEY_BYTES} bytes from ${quote(item.key)}`;
      throw new ApiError("invalid_request", `to: ${problem}`);
    }
    entries.set(key, { ...item, size: item.size + growth });
  }
  return entries;
}

function changeOf(mode: Mode, { from, to }: Transfer, { type }: FileInfo): Change {
  const targets = mode === "move" ? [from, to] : [to];
  if (type === "file") return { targets };
  const sharedParent = directoriesOf(from).findLast((dir) => to.startsWith(dir)) ?? "";
  return { targets, covers: mode === "move" ? sharedParent : `${to}/` };
}

export function transfer(ctx: PrimitiveContext, mode: Mode, input: Transfer): Promise<FileInfo> {
  requireApart(input);
  const { from, to, overwrite } = input;
  const change = (result: FileInfo): Change => changeOf(mode, input, result);
  return writeLarge(ctx, change, async function* (first) {
    const { head } = first;
    const file = await getItem<FileAttrs>(head, from, first.now);
    if (!file && !(await isDirectory(head, from))) throw noSuchPath(from);
    if (!overwrite && ((await findItem(head, to)) || (await isDirectory(head, to)))) {
      throw new ApiError("conflict", `to: ${quote(to)} already exists, and overwrite is not set`);
    }

    const tree = new TreeWriter();
    async function carry(draft: Draft, items: FileItem[]): Promise<FileItem[]> {
      // First, so that a move needs no room for two copies.
      if (mode === "move") await removeEntries(draft, items);
      return tree.put(draft, renamed(items, input));
    }
    if (file) return describeEntry(to, (await carry(first, [file]))[0]);
    const last = yield* walkDirectory(first, { prefix: `${from}/`, bodies: true }, carry);
    return describeDirectory(last.head, `${to}/`);
  });
}
