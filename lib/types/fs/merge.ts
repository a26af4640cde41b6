import { TYPE_TOOLS } from "@/lib/core/type-tools";
import type { View } from "@/lib/history/view";
import { findSlot, scanItems } from "@/lib/primitives/items";
import { mergeOfItems } from "@/lib/primitives/time-travel/merge";
import {
  ANY_TIME,
  directoriesOf,
  type FileAttrs,
  type FileItem,
  findItem,
  isDirKey,
  pathOf,
} from "./files";
import { putEntry, removeEntries } from "./tree";

/** A path cannot be both a file and a directory. */
async function inTheWay(view: View, key: string): Promise<string[]> {
  const keys: string[] = [];
  for (const dir of directoriesOf(key)) {
    if (await findItem(view, pathOf(dir))) keys.push(pathOf(dir));
  }
  if (isDirKey(key)) return keys;
  for await (const item of scanItems(view, { prefix: `${key}/` }, ANY_TIME)) keys.push(item.key);
  return keys;
}

export const mergeFiles = mergeOfItems<FileAttrs>({
  tools: TYPE_TOOLS.fs.mergeTools,
  write: async (draft, item) => putEntry(draft, await findSlot(draft, item.key), item),
  remove: async (draft, key) =>
    removeEntries(draft, [(await findItem(draft.head, key)) as FileItem]),
  inTheWay,
});
