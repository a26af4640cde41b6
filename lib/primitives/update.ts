import { ApiError } from "@/lib/core/errors";
import { updatePrimitiveSettings } from "@/lib/store/queries/primitives";
import { recordAudit } from "@/lib/workspace/audit";
import { writeAs } from "@/lib/workspace/callers";
import { requireFreeName } from "./create";
import { changePrimitive, describePrimitive, loadPrimitive, type PrimitiveContext } from "./rows";
import type { PrimitiveInfo, UpdatePrimitive } from "./schemas";

export function updatePrimitive(
  ctx: PrimitiveContext,
  { name, ttl }: UpdatePrimitive,
): Promise<PrimitiveInfo> {
  return writeAs(ctx, async (tx) => {
    const current = await loadPrimitive(tx, ctx.primitive.id);
    if (ttl && current.source_id === null)
      throw new ApiError("invalid_request", "ttl: only a fork can expire");
    const expires_at = ttl === undefined ? current.expires_at : ttl && ctx.app.now() + ttl;
    const primitive = { ...current, name: name ?? current.name, expires_at };
    if (primitive.name !== current.name) {
      await requireFreeName(tx, primitive);
      await recordAudit(tx, ctx, { primitive });
    }
    if (expires_at !== current.expires_at)
      await recordAudit(tx, { ...ctx, action: "primitive.expire" }, { primitive });
    await tx.run(updatePrimitiveSettings, primitive);
    return describePrimitive(primitive);
  });
}

export function setPaused(ctx: PrimitiveContext, paused: boolean): Promise<PrimitiveInfo> {
  return writeAs(ctx, async (tx) => {
    const primitive = await changePrimitive(tx, ctx.app, ctx.primitive.id, {
      paused: Number(paused),
    });
    await recordAudit(tx, ctx, { primitive });
    return describePrimitive(primitive);
  });
}
