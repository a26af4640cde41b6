import { ApiError } from "@/lib/core/errors";
import { Pace } from "@/lib/core/pace";
import { closeHead } from "@/lib/history/heads";
import { deleteGroupRow } from "@/lib/store/queries/groups";
import {
  deletePrimitiveRow,
  selectPrimitives,
  selectSnapshots,
} from "@/lib/store/queries/primitives";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { Writer } from "@/lib/store/store";
import { recordAudit } from "@/lib/workspace/audit";
import { type Context, writeAs } from "@/lib/workspace/callers";
import { addToGroup, loadGroup } from "@/lib/workspace/groups";
import { announce, announceAccessChange } from "@/lib/workspace/signals";
import { loadPrimitive, type PrimitiveContext } from "./rows";
import { removeSnapshot } from "./snapshots";
import { dropForkBases } from "./time-travel/fork-bases";
import { dropUndoPoint } from "./time-travel/undo-points";
import { typeNamed } from "./type-definition";

/** Only lets go of the data; clean-up frees it later. */
export async function removePrimitive(
  tx: Writer,
  ctx: Context,
  primitive: PrimitiveRow,
  pace = new Pace(),
): Promise<void> {
  const { id, group_name, size_bytes } = primitive;
  await typeNamed(ctx.app, primitive.type).beforeDelete?.(tx, ctx.app, primitive);
  for (const snapshot of await tx.all(selectSnapshots, { primitive: id })) {
    await removeSnapshot(tx, snapshot);
    await pace.breathe();
  }
  await dropUndoPoint(tx, id);
  await dropForkBases(tx, id);
  await closeHead(tx, primitive.line);
  await tx.run(deletePrimitiveRow, { id });
  await addToGroup(tx, group_name, { primitives: -1, bytes: -size_bytes });
  await recordAudit(tx, { ...ctx, action: "primitive.delete" }, { primitive, status: 204 });
  announce(tx, ctx.app, id);
  await pace.breathe();
}

export function deletePrimitive(ctx: PrimitiveContext): Promise<void> {
  return writeAs(ctx, async (tx) =>
    removePrimitive(tx, ctx, await loadPrimitive(tx, ctx.primitive.id)),
  );
}

/** The group's keys go with it, by their foreign key. */
export function deleteGroup(ctx: Context, name: string, force: boolean): Promise<void> {
  return writeAs(ctx, async (tx) => {
    const { primitives: count } = await loadGroup(tx, name);
    if (count > 0 && !force) {
      throw new ApiError(
        "conflict",
        `the group "${name}" still has primitives (${count}); pass force=true to delete them too`,
      );
    }
    const pace = new Pace();
    for (const primitive of await selectPrimitives(tx, { group: name, limit: count })) {
      await removePrimitive(tx, ctx, primitive, pace);
    }
    await tx.run(deleteGroupRow, { name });
    await recordAudit(tx, ctx, { group: name, targets: [name], status: 204 });
    announceAccessChange(tx, ctx.app);
  });
}
