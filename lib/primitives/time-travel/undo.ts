import { ApiError } from "@/lib/core/errors";
import { HOUR_MS, UNDO_LIFETIME_MS } from "@/lib/core/limits";
import type { Tool } from "@/lib/core/tools";
import { findPin, type Pin } from "@/lib/history/pins";
import { replaceData } from "@/lib/primitives/restore";
import {
  describePrimitive,
  loadPrimitive,
  type PrimitiveContext,
  requireUnpaused,
} from "@/lib/primitives/rows";
import type { PrimitiveInfo } from "@/lib/primitives/schemas";
import { inTurn } from "@/lib/primitives/turns";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { selectUndoPoint } from "@/lib/store/queries/undo-points";
import type { UndoPointRow } from "@/lib/store/schema/time-travel";
import type { Reader } from "@/lib/store/store";
import { hasTool, isAccount, requireTools, writeAnswer } from "@/lib/workspace/callers";
import type { UndoPoint } from "./schemas";

/** A key with none of these could not have made any change that an undo reverses. */
export function undoTools(type: TypeDefinition): Tool[] {
  return ["primitive_snapshot", ...(type.merge?.tools ?? [])];
}

type WayBack = Omit<UndoPointRow, "pin" | "tools"> & { pin: Pin; tools: Tool[] };

async function findWayBack(
  tx: Reader,
  { app, primitive }: PrimitiveContext,
): Promise<WayBack | undefined> {
  const row = await tx.one(selectUndoPoint, { primitive: primitive.id });
  if (!row || row.created_at + UNDO_LIFETIME_MS <= app.now()) return undefined;
  const pin = await findPin(tx, row.pin);
  return pin && { ...row, pin, tools: JSON.parse(row.tools) };
}

export async function readUndoPoint(ctx: PrimitiveContext): Promise<UndoPoint | null> {
  const way = await ctx.app.store.read((tx) => findWayBack(tx, ctx));
  if (!way) return null;
  const { action, created_at, tools, is_account_only } = way;
  const allowed = is_account_only
    ? isAccount(ctx.caller)
    : tools.every((tool) => hasTool(ctx.caller, tool));
  return { action, created_at, expires_at: created_at + UNDO_LIFETIME_MS, allowed };
}

export function undo(ctx: PrimitiveContext): Promise<PrimitiveInfo> {
  const { caller } = ctx;
  const { id } = ctx.primitive;
  return inTurn(ctx.app, [id], () =>
    writeAnswer(ctx, async (tx) => {
      const primitive = await loadPrimitive(tx, id);
      const way = await findWayBack(tx, ctx);
      if (!way) {
        const hours = UNDO_LIFETIME_MS / HOUR_MS;
        throw new ApiError(
          "not_found",
          `there was no restore, promote or merge in the last ${hours} hours`,
        );
      }
      const { pin, tools } = way;
      if (!isAccount(caller)) {
        if (way.is_account_only)
          throw new ApiError("forbidden", "only an account key can undo an account key's restore");
        requireTools(caller, tools);
        // A restore works while paused. A merge or a promote does not, so nor does undoing one.
        if (!tools.includes("primitive_snapshot")) requireUnpaused(primitive);
      }
      await replaceData(tx, ctx, primitive, pin, { tools, isAccountOnly: isAccount(caller) });
      return describePrimitive(await loadPrimitive(tx, id));
    }),
  );
}
