import { readData } from "@/lib/primitives/data";
import { getItem, type Item, readSlots } from "@/lib/primitives/items";
import { listItems } from "@/lib/primitives/list-items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { describeEntry, type Encoding, noSuchKey } from "./entries";
import type { KvEntry, KvPage, ListKeys } from "./schemas";

export async function getKey(ctx: PrimitiveContext, key: string): Promise<KvEntry> {
  const item = await readData(ctx, (view, now) => getItem<Encoding>(view, key, now));
  if (!item) throw noSuchKey(key);
  return describeEntry(item);
}

export async function getKeys(
  ctx: PrimitiveContext,
  keys: string[],
): Promise<{ data: (KvEntry | null)[] }> {
  const slots = await readData(ctx, (view, now) => readSlots<Encoding>(view, keys, now, "whole"));
  return { data: slots.map(({ live }) => (live ? describeEntry(live) : null)) };
}

function entryWithSize(item: Item<Encoding>): KvEntry {
  return { ...describeEntry(item), size: item.size - Buffer.byteLength(item.key) };
}

export async function listKeys(ctx: PrimitiveContext, query: ListKeys): Promise<KvPage> {
  // A form's empty field sets no bound.
  const listing = { ...query, end: query.end || undefined, bodies: query.values };
  const page = await readData(ctx, (view, now) => listItems<Encoding>(view, listing, now));
  return { ...page, data: page.data.map(query.sizes ? entryWithSize : describeEntry) };
}
