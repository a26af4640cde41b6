import { quote } from "@/lib/core/errors";
import { type Conditions, requireConditions } from "@/lib/primitives/content/conditions";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import { findSlot, removeItem } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import type { ObjectAttrs } from "./objects";

export async function applyDeleteObject(
  draft: Draft,
  key: string,
  conditions: Conditions = {},
): Promise<boolean> {
  const slot = await findSlot<ObjectAttrs>(draft, key);
  requireConditions(conditions, slot.live, `object ${quote(key)}`);
  return removeItem(draft, slot);
}

export function deleteObject(
  ctx: PrimitiveContext,
  key: string,
  conditions: Conditions,
): Promise<{ deleted: boolean }> {
  return writeData(ctx, { targets: [key] }, async (draft) => ({
    deleted: await applyDeleteObject(draft, key, conditions),
  }));
}
