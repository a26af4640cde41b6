import { atIndex } from "@/lib/core/errors";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import { findSlot, putItem, requireVersion } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { partOf } from "@/lib/workspace/callers";
import { contentOf, type Encoding, entryOf, noSuchKey } from "./entries";
import type { Expire, KvEntry, SetItem, SetKey, SetKeys } from "./schemas";

export async function applySet(draft: Draft, key: string, input: SetKey): Promise<KvEntry> {
  const slot = await findSlot(draft, key);
  requireVersion(slot, input.if_version, "key");
  const keptExpiry = input.keep_ttl ? slot.live?.expires_at : undefined;
  const expiresAt = input.ttl ? draft.now + input.ttl : (keptExpiry ?? null);
  return entryOf(await putItem(draft, slot, contentOf(key, input.body, expiresAt)));
}

export function setKey(ctx: PrimitiveContext, key: string, input: SetKey): Promise<KvEntry> {
  return writeData(ctx, { targets: [key] }, (draft) => applySet(draft, key, input));
}

export async function setKeys(
  ctx: PrimitiveContext,
  { items, atomic }: SetKeys,
): Promise<{ data: KvEntry[] }> {
  const data: KvEntry[] = [];
  async function setItem(draft: Draft, item: SetItem): Promise<{ data: KvEntry[] }> {
    data.push(await applySet(draft, item.key, item));
    return { data };
  }

  if (atomic !== false) {
    return writeData(ctx, { targets: items.map(({ key }) => key) }, async (draft) => {
      for (const [index, item] of items.entries())
        await atIndex("items", index, () => setItem(draft, item));
      return { data };
    });
  }
  for (const [index, item] of items.entries()) {
    const itemCtx = index === items.length - 1 ? ctx : partOf(ctx);
    await atIndex("items", index, () =>
      writeData(itemCtx, { targets: [item.key] }, (draft) => setItem(draft, item)),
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
    return entryOf({ ...(await putItem(draft, slot, { ...slot.live, expires_at })), body: null });
  });
}
