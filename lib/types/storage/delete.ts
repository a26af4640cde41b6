import { quote } from "@/lib/core/errors";
import { type Conditions, requireConditions } from "@/lib/primitives/content/conditions";
import { writeItem } from "@/lib/primitives/item-writes";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import type { ObjectAttrs } from "./objects";
import type { DeletedObject } from "./schemas";

export function deleteObject(
  ctx: PrimitiveContext,
  key: string,
  conditions: Conditions,
): Promise<DeletedObject> {
  return writeItem<DeletedObject, ObjectAttrs>(ctx, {
    key,
    make(slot, changes) {
      requireConditions(conditions, slot.live, `object ${quote(key)}`);
      return { deleted: changes.remove(slot) };
    },
  });
}
