import { isDeepStrictEqual } from "node:util";
import { changedKeys } from "@/lib/history/changed-keys";
import type { View } from "@/lib/history/view";
import { ITEM_PREFIX, type Item, type ItemRange, recordRange } from "@/lib/primitives/items";

/** In key order, the items that may differ between two views. */
export async function* touchedItems(
  left: View,
  right: View,
  range: ItemRange,
): AsyncGenerator<string> {
  for await (const key of changedKeys(left, right, recordRange(range))) {
    yield key.slice(ITEM_PREFIX.length);
  }
}

function contentOf(item: Item | undefined): unknown {
  if (!item) return undefined;
  const { version: _version, created_at: _created, updated_at: _updated, ...content } = item;
  return content;
}

/** Versions and times say nothing here: a fork's counter runs apart from its source's. */
export function isSameItem(left: Item | undefined, right: Item | undefined): boolean {
  return isDeepStrictEqual(contentOf(left), contentOf(right));
}
