import { ApiError } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { createLine } from "@/lib/history/lines";
import { insertPrimitive, selectNamedPrimitive } from "@/lib/store/queries/primitives";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { Reader, Writer } from "@/lib/store/store";
import type { App } from "@/lib/workspace/app";
import { recordAudit } from "@/lib/workspace/audit";
import { type Context, requireReach, writeAnswer } from "@/lib/workspace/callers";
import { addToGroup, loadGroup } from "@/lib/workspace/groups";
import { loadRoom, requireRoom, requireRoomForPrimitive } from "@/lib/workspace/plans";
import { describePrimitive } from "./rows";
import type { CreatePrimitive, PrimitiveInfo } from "./schemas";

type Identity = Pick<PrimitiveRow, "group_name" | "type" | "name">;

export async function requireFreeName(tx: Reader, identity: Identity): Promise<void> {
  if (!(await tx.one(selectNamedPrimitive, identity))) return;
  const { group_name, type, name } = identity;
  throw new ApiError(
    "already_exists",
    `name: the group "${group_name}" already has a ${type} named "${name}"`,
  );
}

/** Adds a primitive, new or forked, if its name is free and the caps allow it. */
export async function addPrimitive(
  tx: Writer,
  app: App,
  fields: Identity & Pick<PrimitiveRow, "line"> & Partial<PrimitiveRow>,
): Promise<PrimitiveRow> {
  const primitive: PrimitiveRow = {
    id: newId(),
    created_at: app.now(),
    paused: 0,
    version: 0,
    size_bytes: 0,
    due_at: null,
    source_id: null,
    forked_from: null,
    expires_at: null,
    ...fields,
  };
  const group = await loadGroup(tx, primitive.group_name);
  await requireFreeName(tx, primitive);
  await requireRoomForPrimitive(tx);
  requireRoom(await loadRoom(tx, group), primitive.size_bytes);
  await tx.run(insertPrimitive, primitive);
  await addToGroup(tx, group.name, { primitives: 1, bytes: primitive.size_bytes });
  return primitive;
}

export function createPrimitive(ctx: Context, input: CreatePrimitive): Promise<PrimitiveInfo> {
  const { name, type, group } = input;
  requireReach(ctx.caller, group, "group_mismatch");
  return writeAnswer(ctx, async (tx) => {
    const line = await createLine(tx);
    const primitive = await addPrimitive(tx, ctx.app, { group_name: group, type, name, line });
    await recordAudit(tx, ctx, { primitive, status: 201 });
    return describePrimitive(primitive);
  });
}
