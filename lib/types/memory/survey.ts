import { keyAfter } from "@/lib/core/key-order";
import type { View } from "@/lib/history/view";
import { takeItems } from "@/lib/primitives/items";
import { type Attrs, type MemoryItem, VECTOR_PREFIX, type VectorInfo } from "./memories";

export interface Surveyed {
  /** Without its body. */
  item: MemoryItem;
  /** The model of its vector: null for the caller's own, undefined if it has no vector. */
  model: string | null | undefined;
}

const SURVEY_PAGE = 1000;

/** One page of the live memories with an id below `before`, newest first. It reads no bodies. */
export async function survey(
  view: View,
  before: string | undefined,
  now: number,
): Promise<Surveyed[]> {
  const items = await takeItems<Attrs>(view, { end: before, reverse: true }, now, SURVEY_PAGE);
  const [newest, oldest] = [items[0], items.at(-1)];
  if (!newest || !oldest) return [];
  const models = new Map<string, string | null>();
  const range = { start: VECTOR_PREFIX + oldest.key, end: keyAfter(VECTOR_PREFIX + newest.key) };
  for await (const { key, meta } of view.scan({ ...range, expect: items.length })) {
    models.set(key.slice(VECTOR_PREFIX.length), (JSON.parse(meta) as VectorInfo)[0]);
  }
  return items.map((item) => ({ item, model: models.get(item.key) }));
}
