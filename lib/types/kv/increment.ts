import { ApiError, quote } from "@/lib/core/errors";
import { type ItemWrite, writeItem } from "@/lib/primitives/item-writes";
import type { ItemChanges, Slot } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { contentOf, describeEntry } from "./entries";
import { fitsInt64, parseInt64 } from "./int64";
import type { Increment, KvEntry } from "./schemas";

function increment(slot: Slot, changes: ItemChanges, input: Increment): KvEntry {
  const { key, by } = input;
  const stored = slot.live ? slot.live.body : "0";
  const current = typeof stored === "string" ? parseInt64(stored) : undefined;
  if (current === undefined) {
    throw new ApiError("invalid_request", `key ${quote(key)} does not hold a 64-bit integer`);
  }
  if (!fitsInt64(current + by)) {
    throw new ApiError("invalid_request", `by: key ${quote(key)} would overflow 64 bits`);
  }
  const ttl = input.ttl ?? (slot.live ? undefined : input.ttl_if_new);
  const expiresAt = ttl ? changes.draft.now + ttl : (slot.live?.expires_at ?? null);
  return describeEntry(changes.put(slot, contentOf(key, String(current + by), expiresAt)));
}

export function incrementing(input: Increment): ItemWrite<KvEntry> {
  return {
    key: input.key,
    part: "whole",
    make: (slot, changes) => increment(slot, changes, input),
  };
}

export function incrementKey(ctx: PrimitiveContext, input: Increment): Promise<KvEntry> {
  return writeItem(ctx, incrementing(input));
}
