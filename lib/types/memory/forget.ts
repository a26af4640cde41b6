import { keyAfter } from "@/lib/core/key-order";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import { findSlot, requireVersion, takeItems } from "@/lib/primitives/items";
import { writeLarge } from "@/lib/primitives/large-write";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { conditionsOf, meets } from "./facets";
import { type Attrs, describeMemory } from "./memories";
import type { Filter, Forget } from "./schemas";
import { removeMemory } from "./write";

const MEMORIES_PER_STEP = 50;

export async function applyForget(draft: Draft, id: string, ifVersion?: number): Promise<boolean> {
  const slot = await findSlot<Attrs>(draft, id);
  requireVersion(slot, ifVersion, "memory");
  return removeMemory(draft, slot);
}

export function forgetOne(
  ctx: PrimitiveContext,
  id: string,
  ifVersion?: number,
): Promise<{ deleted: boolean }> {
  return writeData(ctx, { targets: [id] }, async (draft) => ({
    deleted: await applyForget(draft, id, ifVersion),
  }));
}

function forgetByIds(ctx: PrimitiveContext, ids: string[]): Promise<{ deleted: number }> {
  return writeData(ctx, { targets: ids }, async (draft) => {
    let deleted = 0;
    for (const id of ids) if (await applyForget(draft, id)) deleted++;
    return { deleted };
  });
}

/** It goes by the records and not the index, which cannot take part in a write. */
function forgetByFilter(ctx: PrimitiveContext, filter: Filter): Promise<{ deleted: number }> {
  const conditions = conditionsOf(filter);
  return writeLarge(ctx, { covers: "" }, async function* (first) {
    let deleted = 0;
    for (let draft = first, start = ""; ; draft = yield) {
      const range = { start, bodies: true };
      const items = await takeItems<Attrs>(draft.head, range, draft.now, MEMORIES_PER_STEP);
      for (const item of items) {
        start = keyAfter(item.key);
        if (!meets(describeMemory(item), conditions)) continue;
        await removeMemory(draft, { key: item.key, stored: item, live: item });
        deleted++;
      }
      if (items.length < MEMORIES_PER_STEP) return { deleted };
    }
  });
}

export function forget(
  ctx: PrimitiveContext,
  { ids, filter }: Forget,
): Promise<{ deleted: number }> {
  return filter ? forgetByFilter(ctx, filter) : forgetByIds(ctx, ids ?? []);
}
