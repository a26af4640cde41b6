import { atIndex, withSubject } from "@/lib/core/errors";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import {
  findSlot,
  findSlots,
  ItemChanges,
  type ItemContent,
  putItem,
  requireVersion,
  type Slot,
  slotHolding,
} from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { partOf } from "@/lib/workspace/callers";
import { contentOf, describeEntry, type Encoding, noSuchKey } from "./entries";
import type { Expire, KvEntry, SetItem, SetKey, SetKeys } from "./schemas";

/** What a set stores, if its condition holds. */
function contentToSet(slot: Slot, input: SetKey, now: number): ItemContent<Encoding> {
  requireVersion(slot, input.if_version, "key");
  const keptExpiry = input.keep_ttl ? slot.live?.expires_at : undefined;
  return contentOf(slot.key, input.body, input.ttl ? now + input.ttl : (keptExpiry ?? null));
}

export async function applySet(draft: Draft, key: string, input: SetKey): Promise<KvEntry> {
  const slot = await findSlot(draft, key);
  return describeEntry(await putItem(draft, slot, contentToSet(slot, input, draft.now)));
}

export function setKey(ctx: PrimitiveContext, key: string, input: SetKey): Promise<KvEntry> {
  return writeData(ctx, { targets: [key] }, (draft) => applySet(draft, key, input));
}

async function applySets(draft: Draft, items: SetItem[]): Promise<{ data: KvEntry[] }> {
  const found = await findSlots(
    draft,
    items.map(({ key }) => key),
  );
  const slots = new Map(found.map((slot) => [slot.key, slot]));
  const changes = new ItemChanges(draft);
  const data = items.map((item, index) => {
    const slot = slots.get(item.key) as Slot;
    try {
      const stored = changes.put(slot, contentToSet(slot, item, draft.now));
      // The same key may come again.
      slots.set(item.key, slotHolding(stored));
      return describeEntry(stored);
    } catch (error) {
      throw withSubject(`items[${index}]`, error);
    }
  });
  await changes.apply();
  return { data };
}

export async function setKeys(
  ctx: PrimitiveContext,
  { items, atomic }: SetKeys,
): Promise<{ data: KvEntry[] }> {
  if (atomic !== false) {
    const targets = items.map(({ key }) => key);
    return writeData(ctx, { targets }, (draft) => applySets(draft, items));
  }
  const data: KvEntry[] = [];
  for (const [index, item] of items.entries()) {
    const itemCtx = index === items.length - 1 ? ctx : partOf(ctx);
    await atIndex("items", index, () =>
      writeData(itemCtx, { targets: [item.key] }, async (draft) => {
        data[index] = await applySet(draft, item.key, item);
        return { data };
      }),
    );
  }
  return { data };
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
