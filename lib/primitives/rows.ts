import { ApiError, quote } from "@/lib/core/errors";
import { selectBranch, updateBranch } from "@/lib/store/queries/branches";
import { primitiveCell } from "@/lib/store/queries/primitives";
import type { BranchRow, PrimitiveRow } from "@/lib/store/schema/primitives";
import type { Reader, Writer } from "@/lib/store/store";
import type { App } from "@/lib/workspace/app";
import { type Caller, type Context, reaches } from "@/lib/workspace/callers";
import { addToGroup } from "@/lib/workspace/groups";
import { announce } from "@/lib/workspace/signals";
import type { PrimitiveInfo } from "./schemas";

export interface PrimitiveContext extends Context {
  /** As it was when access was checked. Each transaction loads it again. */
  primitive: PrimitiveRow;
  /** Has data reads and writes use this branch instead of the primitive's own head. */
  branch?: string;
  /** Has data reads use the snapshot with this id. */
  snapshot?: string;
}

/** A primitive, with the `line` and `size_bytes` of one of its branches if `branch` is set. */
export type HeadRow = PrimitiveRow & { branch?: string };

/** Given a caller, one that is out of reach looks the same as one that does not exist. */
export async function loadPrimitive(
  tx: Reader,
  id: string,
  caller?: Caller,
): Promise<PrimitiveRow> {
  const primitive = await tx.load(primitiveCell, id);
  if (primitive && (!caller || reaches(caller, primitive.group_name))) return primitive;
  throw noSuchPrimitive(id);
}

function noSuchPrimitive(id: string): ApiError {
  return new ApiError("not_found", `there is no primitive with the id ${quote(id)}`);
}

/** A fork is gone the moment it expires, though it is deleted a little later. */
export function hasExpired({ expires_at }: PrimitiveRow, now: number): boolean {
  return expires_at !== null && expires_at <= now;
}

export function requireUnexpired(primitive: PrimitiveRow, now: number): PrimitiveRow {
  if (!hasExpired(primitive, now)) return primitive;
  throw noSuchPrimitive(primitive.id);
}

export async function loadBranch(tx: Reader, primitive: string, name: string): Promise<BranchRow> {
  const branch = await tx.one(selectBranch, { primitive, name });
  if (!branch) throw new ApiError("not_found", `this database has no branch ${quote(name)}`);
  return branch;
}

export async function loadHead(tx: Reader, id: string, branch?: string): Promise<HeadRow> {
  const primitive = await tx.load(primitiveCell, id);
  if (!primitive) throw noSuchPrimitive(id);
  if (branch === undefined) return primitive;
  const { line, size_bytes } = await loadBranch(tx, id, branch);
  return { ...primitive, branch, line, size_bytes };
}

export function requireUnpaused<Row extends PrimitiveRow>(primitive: Row): Row {
  if (!primitive.paused) return primitive;
  throw new ApiError("paused", `the primitive "${primitive.name}" is paused`);
}

/** Keeps its group's size in step, and wakes whoever is waiting on it. */
export async function changePrimitive(
  tx: Writer,
  app: App,
  id: string,
  changes: Partial<Pick<PrimitiveRow, "paused" | "line" | "version" | "size_bytes" | "due_at">>,
  branch?: string,
): Promise<HeadRow> {
  const before = await loadHead(tx, id, branch);
  const after = { ...before, ...changes };
  if (branch === undefined) tx.stage(primitiveCell, id, after);
  else await tx.run(updateBranch, { ...after, primitive: id, name: branch });
  announce(tx, app, id);
  const bytes = after.size_bytes - before.size_bytes;
  if (bytes !== 0) await addToGroup(tx, before.group_name, { bytes });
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
    expires_at: row.expires_at,
  };
}
