import { ApiError, quote } from "@/lib/core/errors";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import { findSlot, putItem } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { contentOf, describeEntry } from "./entries";
import { fitsInt64, parseInt64 } from "./int64";
import type { Increment, KvEntry } from "./schemas";

export async function applyIncrement(draft: Draft, input: Increment): Promise<KvEntry> {
  const { key, by } = input;
  const slot = await findSlot(draft, key, "whole");
  const stored = slot.live ? slot.live.body : "0";
  const current = typeof stored === "string" ? parseInt64(stored) : undefined;
  if (current === undefined) {
    throw new ApiError("invalid_request", `key ${quote(key)} does not hold a 64-bit integer`);
  }
  if (!fitsInt64(current + by)) {
    throw new ApiError("invalid_request", `by: key ${quote(key)} would overflow 64 bits`);
  }
  const ttl = input.ttl ?? (slot.live ? undefined : input.ttl_if_new);
  const expiresAt = ttl ? draft.now + ttl : (slot.live?.expires_at ?? null);
  return describeEntry(await putItem(draft, slot, contentOf(key, String(current + by), expiresAt)));
}

export function incrementKey(ctx: PrimitiveContext, input: Increment): Promise<KvEntry> {
  return writeData(ctx, { targets: [input.key] }, (draft) => applyIncrement(draft, input));
}
