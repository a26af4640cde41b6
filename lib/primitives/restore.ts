import { closeHead } from "@/lib/history/heads";
import { createLine, type Point } from "@/lib/history/lines";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { Writer } from "@/lib/store/store";
import { recordAudit } from "@/lib/workspace/audit";
import { type Context, writeAs } from "@/lib/workspace/callers";
import { Draft } from "./draft";
import { changePrimitive, loadPrimitive, type PrimitiveContext } from "./rows";
import type { SnapshotInfo } from "./schemas";
import { describeSnapshot, loadSnapshot, pinOf } from "./snapshots";
import { inTurn } from "./turns";
import { typeNamed } from "./type-definition";

/** Makes a pinned or frozen point the primitive's data, in constant time. Call it `inTurn`. */
export async function replaceData(
  tx: Writer,
  ctx: Context,
  primitive: PrimitiveRow,
  point: Point,
  targets: string[],
): Promise<void> {
  const { app } = ctx;
  const line = await createLine(tx, point);
  await closeHead(tx, primitive.line);
  const draft = await Draft.open(tx, app, await changePrimitive(tx, app, primitive.id, { line }));
  // Going back to less data is a delete, which works at any cap.
  if (draft.totals.bytes > primitive.size_bytes) draft.countStored(0, 0);
  await typeNamed(app, primitive.type).afterRestore?.(draft);
  await recordAudit(tx, ctx, { primitive: await draft.save(), targets, covers: "" });
}

export function restoreSnapshot(ctx: PrimitiveContext, ref: string): Promise<SnapshotInfo> {
  const { id } = ctx.primitive;
  return inTurn(ctx.app, [id], () =>
    writeAs(ctx, async (tx) => {
      const primitive = await loadPrimitive(tx, id);
      const snapshot = await loadSnapshot(tx, id, ref);
      await replaceData(tx, ctx, primitive, await pinOf(tx, snapshot), [snapshot.id]);
      return describeSnapshot(snapshot);
    }),
  );
}
