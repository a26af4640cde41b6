import { writeData } from "@/lib/primitives/data";
import { findSlot, putItem, requireVersion } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { seal } from "./cipher";
import { ensureDataKey } from "./keys";
import type { SecretInfo, SetSecret } from "./schemas";
import { describeSecret, retireVersion, type SecretAttrs } from "./secrets";

export function setSecret(
  ctx: PrimitiveContext,
  name: string,
  input: SetSecret,
): Promise<SecretInfo> {
  return writeData(ctx, { targets: [name] }, async (draft) => {
    const slot = await findSlot<SecretAttrs>(draft, name, "whole");
    requireVersion(slot, input.if_version, "secret");
    const description = (input.description ?? slot.live?.attrs.description) || null;
    const earlier = slot.live ? await retireVersion(draft.head, slot.live) : [];
    const item = await putItem(draft, slot, {
      size: Buffer.byteLength(name + input.value + (description ?? "")),
      expires_at: null,
      attrs: { description, earlier },
      body: seal(await ensureDataKey(draft), name, Buffer.from(input.value)),
    });
    return describeSecret(item);
  });
}
