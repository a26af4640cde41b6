import { atIndex, withSubject } from "@/lib/core/errors";
import { writeData } from "@/lib/primitives/data";
import { applyItemWrite, type ItemWrite, writeItem } from "@/lib/primitives/item-writes";
import { findSlot, ItemChanges, putItem, readSlots, requireVersion } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { partOf } from "@/lib/workspace/callers";
import { contentOf, describeEntry, type Encoding, noSuchKey } from "./entries";
import type { Expire, KvEntries, KvEntry, SetItem, SetKey, SetKeys } from "./schemas";

export function setting(key: string, input: SetKey): ItemWrite<KvEntry> {
  return {
    key,
    bytes: input.body.length,
    make(slot, changes) {
      requireVersion(slot, input.if_version, "key");
      const keptExpiry = input.keep_ttl ? slot.live?.expires_at : undefined;
      const expiresAt = input.ttl ? changes.draft.now + input.ttl : (keptExpiry ?? null);
      return describeEntry(changes.put(slot, contentOf(key, input.body, expiresAt)));
    },
  };
}

export function setKey(ctx: PrimitiveContext, key: string, input: SetKey): Promise<KvEntry> {
  return writeItem(ctx, setting(key, input));
}

function setTogether(ctx: PrimitiveContext, items: SetItem[]): Promise<KvEntries> {
  const keys = items.map(({ key }) => key);
  return writeData(ctx, { targets: keys }, async (draft) => {
    const changes = new ItemChanges(draft);
    const data = (await readSlots(draft.head, keys, draft.now, "meta")).map((slot, index) => {
      try {
        return setting(slot.key, items[index] as SetItem).make(changes.latest(slot), changes);
      } catch (error) {
        throw withSubject(`items[${index}]`, error);
      }
    });
    await changes.apply();
    return { data };
  });
}

async function setOneByOne(ctx: PrimitiveContext, items: SetItem[]): Promise<KvEntries> {
  const data: KvEntry[] = [];
  for (const [index, item] of items.entries()) {
    const itemCtx = index === items.length - 1 ? ctx : partOf(ctx);
    await atIndex("items", index, () =>
      writeData(itemCtx, { targets: [item.key] }, async (draft) => {
        data[index] = await applyItemWrite(draft, setting(item.key, item));
        return { data };
      }),
    );
  }
  return { data };
}

export function setKeys(ctx: PrimitiveContext, { items, atomic }: SetKeys): Promise<KvEntries> {
  return atomic === false ? setOneByOne(ctx, items) : setTogether(ctx, items);
}

/** The answer has no value, since the caller may not have the tool to read it. */
export function expireKey(ctx: PrimitiveContext, { key, ttl }: Expire): Promise<KvEntry> {
  return writeData(ctx, { targets: [key] }, async (draft) => {
    const slot = await findSlot<Encoding>(draft, key, "whole");
    if (!slot.live) throw noSuchKey(key);
    const expires_at = ttl === null ? null : draft.now + ttl;
    return describeEntry({
      ...(await putItem(draft, slot, { ...slot.live, expires_at })),
      body: null,
    });
  });
}
