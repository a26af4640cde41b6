import { ApiError, quote } from "@/lib/core/errors";
import { primitiveCell } from "@/lib/store/queries/primitives";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { Reader, Writer } from "@/lib/store/store";
import type { App } from "@/lib/workspace/app";
import { type Caller, type Context, reaches } from "@/lib/workspace/callers";
import { addToGroup } from "@/lib/workspace/groups";
import { announce } from "@/lib/workspace/signals";
import type { PrimitiveInfo } from "./schemas";

export interface PrimitiveContext extends Context {
  /** As it was when access was checked. Each transaction loads it again. */
  primitive: PrimitiveRow;
}

/** Given a caller, one that is out of reach looks the same as one that does not exist. */
export async function loadPrimitive(
  tx: Reader,
  id: string,
  caller?: Caller,
): Promise<PrimitiveRow> {
  const primitive = await tx.load(primitiveCell, id);
  if (primitive && (!caller || reaches(caller, primitive.group_name))) return primitive;
  throw new ApiError("not_found", `there is no primitive with the id ${quote(id)}`);
}

export function requireUnpaused(primitive: PrimitiveRow): PrimitiveRow {
  if (!primitive.paused) return primitive;
  throw new ApiError("paused", `the primitive "${primitive.name}" is paused`);
}

/** Keeps its group's size in step, and wakes whoever is waiting on it. */
export async function changePrimitive(
  tx: Writer,
  app: App,
  id: string,
  changes: Partial<Pick<PrimitiveRow, "paused" | "line" | "version" | "size_bytes" | "due_at">>,
): Promise<PrimitiveRow> {
  const before = await loadPrimitive(tx, id);
  const after = { ...before, ...changes };
  tx.stage(primitiveCell, id, after);
  announce(tx, app, id);
  await addToGroup(tx, before.group_name, { bytes: after.size_bytes - before.size_bytes });
  return after;
}

export function describePrimitive(row: PrimitiveRow): PrimitiveInfo {
  return {
    id: row.id,
    group: row.group_name,
    type: row.type,
    name: row.name,
    created_at: row.created_at,
    paused: row.paused === 1,
    size_bytes: row.size_bytes,
    forked_from: row.forked_from === null ? null : JSON.parse(row.forked_from),
  };
}
