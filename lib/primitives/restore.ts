import { closeHead, freeze } from "@/lib/history/heads";
import { createLine, type Point } from "@/lib/history/lines";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { Writer } from "@/lib/store/store";
import { recordAudit } from "@/lib/workspace/audit";
import { type Context, isAccount, writeAnswer } from "@/lib/workspace/callers";
import { Draft } from "./draft";
import { changePrimitive, loadPrimitive, type PrimitiveContext } from "./rows";
import type { SnapshotInfo } from "./schemas";
import { describeSnapshot, loadSnapshot, pinOf } from "./snapshots";
import { keepUndoPoint, type UndoRule } from "./time-travel/undo-points";
import { inTurn, loadForWriting } from "./turns";
import { typeNamed } from "./type-definition";

/**
 * Makes a pinned or frozen point the primitive's data, in constant time, and keeps what it replaces
 * for an undo. Call it `inTurn`.
 */
export async function replaceData(
  tx: Writer,
  ctx: Context,
  primitive: PrimitiveRow,
  point: Point,
  undoRule: UndoRule,
  targets: string[] = [],
): Promise<void> {
  const { app } = ctx;
  await loadForWriting(tx, primitive.id);
  const line = await createLine(tx, point);
  await keepUndoPoint(tx, ctx, primitive.id, await freeze(tx, primitive.line), undoRule);
  await closeHead(tx, primitive.line);
  const draft = await Draft.open(tx, app, await changePrimitive(tx, app, primitive.id, { line }));
  // Going back to less data is a delete, which works at any cap.
  if (draft.totals.bytes > primitive.size_bytes) draft.countStored(0, 0);
  await typeNamed(app, primitive.type).afterRestore?.(draft);
  await recordAudit(tx, ctx, {
    primitive: await draft.save(),
    targets,
    covers: "",
    changesData: true,
  });
}

export function restoreRule({ caller }: Context): UndoRule {
  return { tools: ["primitive_snapshot"], isAccountOnly: isAccount(caller) };
}

export function restoreSnapshot(ctx: PrimitiveContext, ref: string): Promise<SnapshotInfo> {
  const { id } = ctx.primitive;
  return inTurn(ctx.app, [id], () =>
    writeAnswer(ctx, async (tx) => {
      const primitive = await loadPrimitive(tx, id);
      const snapshot = await loadSnapshot(tx, id, ref);
      await replaceData(tx, ctx, primitive, await pinOf(tx, snapshot), restoreRule(ctx), [
        snapshot.id,
      ]);
      return describeSnapshot(snapshot);
    }),
  );
}
