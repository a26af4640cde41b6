import { updatePrimitiveName } from "@/lib/store/queries/primitives";
import { recordAudit } from "@/lib/workspace/audit";
import { writeAs } from "@/lib/workspace/callers";
import { requireFreeName } from "./create";
import { changePrimitive, describePrimitive, loadPrimitive, type PrimitiveContext } from "./rows";
import type { PrimitiveInfo, UpdatePrimitive } from "./schemas";

export function updatePrimitive(
  ctx: PrimitiveContext,
  { name }: UpdatePrimitive,
): Promise<PrimitiveInfo> {
  return writeAs(ctx, async (tx) => {
    const current = await loadPrimitive(tx, ctx.primitive.id);
    if (!name || name === current.name) return describePrimitive(current);
    const primitive = { ...current, name };
    await requireFreeName(tx, primitive);
    await tx.run(updatePrimitiveName, primitive);
    await recordAudit(tx, ctx, { primitive });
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
