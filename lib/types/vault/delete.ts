import { writeData } from "@/lib/primitives/data";
import { findSlot, removeItem, requireVersion } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { dropVersions, type SecretAttrs } from "./secrets";

export function deleteSecret(
  ctx: PrimitiveContext,
  name: string,
  ifVersion?: number,
): Promise<{ deleted: boolean }> {
  return writeData(ctx, { targets: [name] }, async (draft) => {
    const slot = await findSlot<SecretAttrs>(draft, name);
    requireVersion(slot, ifVersion, "secret");
    await dropVersions(draft.head, name, slot.live?.attrs.earlier ?? []);
    return { deleted: await removeItem(draft, slot) };
  });
}
