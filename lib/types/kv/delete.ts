import { keyAfter } from "@/lib/core/key-order";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import { findSlot, removeItem, requireVersion, takeItems } from "@/lib/primitives/items";
import { writeLarge } from "@/lib/primitives/large-write";
import type { PrimitiveContext } from "@/lib/primitives/rows";

const KEYS_PER_STEP = 200;

export async function applyDelete(
  draft: Draft,
  key: string,
  ifVersion?: number | null,
): Promise<boolean> {
  const slot = await findSlot(draft, key);
  requireVersion(slot, ifVersion, "key");
  return removeItem(draft, slot);
}

export function deleteKey(
  ctx: PrimitiveContext,
  key: string,
  ifVersion?: number,
): Promise<boolean> {
  return writeData(ctx, { targets: [key] }, (draft) => applyDelete(draft, key, ifVersion));
}

export function deleteKeys(ctx: PrimitiveContext, keys: string[]): Promise<{ deleted: number }> {
  return writeData(ctx, { targets: keys }, async (draft) => {
    let deleted = 0;
    for (const key of keys) if (await applyDelete(draft, key)) deleted++;
    return { deleted };
  });
}

export function deleteByPrefix(ctx: PrimitiveContext, prefix: string): Promise<number> {
  return writeLarge(ctx, { targets: [prefix], covers: prefix }, async function* (first) {
    let deleted = 0;
    for (let draft = first, start = prefix; ; draft = yield) {
      const items = await takeItems(draft.head, { prefix, start }, draft.now, KEYS_PER_STEP);
      for (const item of items) {
        await removeItem(draft, { key: item.key, stored: item, live: item });
        start = keyAfter(item.key);
      }
      deleted += items.length;
      if (items.length < KEYS_PER_STEP) return deleted;
    }
  });
}
