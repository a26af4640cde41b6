import { keyAfter } from "@/lib/core/key-order";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import {
  findSlot,
  findSlots,
  requireVersion,
  slotHolding,
  takeItems,
} from "@/lib/primitives/items";
import { writeLarge } from "@/lib/primitives/large-write";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { conditionsOf, meets } from "./facets";
import { type Attrs, describeMemory, type MemoryItem } from "./memories";
import type { Filter, Forget } from "./schemas";
import { removeMemories } from "./write";

const MEMORIES_PER_STEP = 50;

export async function applyForget(draft: Draft, id: string, ifVersion?: number): Promise<boolean> {
  const slot = await findSlot<Attrs>(draft, id);
  requireVersion(slot, ifVersion, "memory");
  return (await removeMemories(draft, [slot])) > 0;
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
  return writeData(ctx, { targets: ids }, async (draft) => ({
    deleted: await removeMemories(draft, await findSlots<Attrs>(draft, ids)),
  }));
}

/** It goes by the records and not the index, which cannot take part in a write. */
function forgetByFilter(ctx: PrimitiveContext, filter: Filter): Promise<{ deleted: number }> {
  const conditions = conditionsOf(filter);
  return writeLarge(ctx, { covers: "" }, async function* (first) {
    let deleted = 0;
    for (let draft = first, start = ""; ; draft = yield) {
      const range = { start, bodies: true };
      const items = await takeItems<Attrs>(draft.head, range, draft.now, MEMORIES_PER_STEP);
      const matching = items.filter((item) => meets(describeMemory(item), conditions));
      deleted += await removeMemories(draft, matching.map(slotHolding));
      if (items.length < MEMORIES_PER_STEP) return { deleted };
      start = keyAfter((items.at(-1) as MemoryItem).key);
    }
  });
}

export function forget(
  ctx: PrimitiveContext,
  { ids, filter }: Forget,
): Promise<{ deleted: number }> {
  return filter ? forgetByFilter(ctx, filter) : forgetByIds(ctx, ids ?? []);
}
