import { readData } from "@/lib/primitives/data";
import { getItem, type Item } from "@/lib/primitives/items";
import { listItems } from "@/lib/primitives/list-items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { type Encoding, entryOf, noSuchKey } from "./entries";
import type { KvEntry, KvPage, ListKeys } from "./schemas";

export async function getKey(ctx: PrimitiveContext, key: string): Promise<KvEntry> {
  const item = await readData(ctx, (view, now) => getItem<Encoding>(view, key, now));
  if (!item) throw noSuchKey(key);
  return entryOf(item);
}

export function getKeys(ctx: PrimitiveContext, keys: string[]): Promise<(KvEntry | null)[]> {
  return readData(ctx, async (view, now) => {
    const entries: (KvEntry | null)[] = [];
    for (const key of keys) {
      const item = await getItem<Encoding>(view, key, now);
      entries.push(item ? entryOf(item) : null);
    }
    return entries;
  });
}

function entryWithSize(item: Item<Encoding>): KvEntry {
  return { ...entryOf(item), size: item.size - Buffer.byteLength(item.key) };
}

export async function listKeys(ctx: PrimitiveContext, query: ListKeys): Promise<KvPage> {
  // A form's empty field sets no bound.
  const listing = { ...query, end: query.end || undefined, bodies: query.values };
  const page = await readData(ctx, (view, now) => listItems<Encoding>(view, listing, now));
  return { ...page, data: page.data.map(query.sizes ? entryWithSize : entryOf) };
}
