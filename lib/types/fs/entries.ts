// Every change to a filesystem's items goes through these two, which keep it a tree and keep
// directories out of its count of files.
import type { Draft } from "@/lib/primitives/draft";
import { type ItemContent, putItem, removeItem, type Slot } from "@/lib/primitives/items";
import {
  type FileAttrs,
  type FileItem,
  findItem,
  isDirectory,
  isDirKey,
  notADirectory,
  notAFile,
  parentsOf,
  pathOf,
} from "./tree";

/** `knownDirs` lets a write of many entries check each directory once. */
export async function putEntry(
  draft: Draft,
  slot: Slot,
  content: ItemContent<FileAttrs>,
  knownDirs = new Set<string>(),
): Promise<FileItem> {
  const { key } = slot;
  if (!slot.live) {
    for (const dir of isDirKey(key) ? [...parentsOf(key), key] : parentsOf(key)) {
      if (knownDirs.has(dir)) continue;
      if (await findItem(draft.head, pathOf(dir))) throw notADirectory(pathOf(dir));
      knownDirs.add(dir);
    }
    if (isDirKey(key)) draft.count(-1, 0);
    else if (await isDirectory(draft.head, key)) throw notAFile(key);
  }
  return putItem(draft, slot, content);
}

/** Returns the number of files removed, which is 0 for a directory's marker. */
export async function removeEntry(draft: Draft, item: FileItem): Promise<number> {
  await removeItem(draft, { key: item.key, stored: item, live: item });
  if (!isDirKey(item.key)) return 1;
  draft.count(1, 0);
  return 0;
}

export function markerOf(dir: string): ItemContent<FileAttrs> {
  const attrs = { size: 0, sha256: "" };
  return { size: Buffer.byteLength(dir), expires_at: null, attrs, body: null };
}
