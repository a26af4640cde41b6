import { keyAfter } from "@/lib/core/key-order";
import { writeData } from "@/lib/primitives/data";
import { type ItemWrite, writeItem } from "@/lib/primitives/item-writes";
import {
  findSlots,
  removeItems,
  requireVersion,
  slotHolding,
  takeItems,
} from "@/lib/primitives/items";
import { writeLarge } from "@/lib/primitives/large-write";
import type { PrimitiveContext } from "@/lib/primitives/rows";

const KEYS_PER_STEP = 200;

export function deleting(key: string, ifVersion?: number | null): ItemWrite<{ deleted: boolean }> {
  return {
    key,
    make(slot, changes) {
      requireVersion(slot, ifVersion, "key");
      return { deleted: changes.remove(slot) };
    },
  };
}

export function deleteKey(
  ctx: PrimitiveContext,
  key: string,
  ifVersion?: number,
): Promise<{ deleted: boolean }> {
  return writeItem(ctx, deleting(key, ifVersion));
}

export function deleteKeys(ctx: PrimitiveContext, keys: string[]): Promise<{ deleted: number }> {
  return writeData(ctx, { targets: keys }, async (draft) => ({
    deleted: await removeItems(draft, await findSlots(draft, keys)),
  }));
}

export function deleteByPrefix(
  ctx: PrimitiveContext,
  prefix: string,
): Promise<{ deleted: number }> {
  return writeLarge(ctx, { targets: [prefix], covers: prefix }, async function* (first) {
    let deleted = 0;
    for (let draft = first, start = prefix; ; draft = yield) {
      const items = await takeItems(draft.head, { prefix, start }, draft.now, KEYS_PER_STEP);
      deleted += await removeItems(draft, items.map(slotHolding));
      const last = items[KEYS_PER_STEP - 1];
      if (!last) return { deleted };
      start = keyAfter(last.key);
    }
  });
}
