import { keyAfter } from "@/lib/core/key-order";
import type { Draft } from "@/lib/primitives/draft";
import { takeItems } from "@/lib/primitives/items";
import type { SlicedWork } from "@/lib/primitives/large-write";
import type { FileAttrs, FileItem } from "./tree";

const ITEMS_PER_SCAN = 200;

/** Visits everything under a directory's key in a large write, and returns the last draft. */
export async function* walkDirectory(
  first: Draft,
  prefix: string,
  visit: (draft: Draft, item: FileItem) => Promise<void>,
): ReturnType<SlicedWork<Draft>> {
  for (let draft = first, start = prefix; ; ) {
    const range = { prefix, start };
    const items = await takeItems<FileAttrs>(draft.head, range, draft.now, ITEMS_PER_SCAN);
    for (const item of items) {
      await visit(draft, item);
      start = keyAfter(item.key);
      draft = yield;
    }
    if (items.length < ITEMS_PER_SCAN) return draft;
  }
}
