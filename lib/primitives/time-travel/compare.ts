import { isDeepStrictEqual } from "node:util";
import { changedKeys } from "@/lib/history/changed-keys";
import { firstThatFit } from "@/lib/history/slices";
import type { Part, View } from "@/lib/history/view";
import {
  ITEM_PREFIX,
  type Item,
  type ItemRange,
  readSlots,
  recordRange,
  type Slot,
} from "@/lib/primitives/items";

export const MAX_KEYS_PER_FETCH = 4000;
export const KEYS_PER_STEP = 100;

/** In key order, the next `count` items that may differ between two views. */
export async function touchedItems(
  left: View,
  right: View,
  range: ItemRange,
  count: number,
): Promise<string[]> {
  const keys: string[] = [];
  for await (const key of changedKeys(left, right, recordRange(range))) {
    if (keys.push(key.slice(ITEM_PREFIX.length)) === count) break;
  }
  return keys;
}

/** A key, and its live item in each of some views. */
export type Versions<Attrs> = [key: string, ...items: (Item<Attrs> | undefined)[]];

/** Reads the keys from an index on, as many as make one short step. */
export async function readVersions<Attrs>(
  views: readonly View[],
  all: readonly string[],
  from: number,
  now: number,
): Promise<Versions<Attrs>[]> {
  async function read(keys: string[], part: Part): Promise<Slot<Attrs>[][]> {
    const columns: Slot<Attrs>[][] = [];
    for (const view of views) columns.push(await readSlots(view, keys, now, part));
    return columns;
  }
  const next = all.slice(from, from + KEYS_PER_STEP);
  const sized = await read(next, "meta");
  const keys = firstThatFit(next, (_, index) =>
    sized.reduce((sum, slots) => sum + (slots[index]?.stored?.size ?? 0), 0),
  );
  const columns = await read(keys, "whole");
  return keys.map((key, index) => [key, ...columns.map((slots) => slots[index]?.live)]);
}

function contentOf(item: Item | undefined): unknown {
  if (!item) return undefined;
  const { version: _version, created_at: _created, updated_at: _updated, ...content } = item;
  // Content in a blob is known by the hash in its attrs, however it is split between blob and body.
  return content.blob ? { ...content, blob: undefined, body: null } : content;
}

/** Versions and times say nothing here: a fork's counter runs apart from its source's. */
export function isSameItem(left: Item | undefined, right: Item | undefined): boolean {
  return isDeepStrictEqual(contentOf(left), contentOf(right));
}
