import { quote } from "@/lib/core/errors";
import { type Conditions, requireConditions } from "@/lib/primitives/content/conditions";
import { type ItemWrite, writeItem } from "@/lib/primitives/item-writes";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import type { ObjectAttrs } from "./objects";
import type { DeletedObject } from "./schemas";

export function deleting(
  key: string,
  conditions: Conditions = {},
): ItemWrite<DeletedObject, ObjectAttrs> {
  return {
    key,
    make(slot, changes) {
      requireConditions(conditions, slot.live, `object ${quote(key)}`);
      return { deleted: changes.remove(slot) };
    },
  };
}

export function deleteObject(
  ctx: PrimitiveContext,
  key: string,
  conditions: Conditions,
): Promise<DeletedObject> {
  return writeItem(ctx, deleting(key, conditions));
}
