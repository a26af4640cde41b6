import { UNDO_LIFETIME_MS } from "@/lib/core/limits";
import type { Tool } from "@/lib/core/tools";
import type { Point } from "@/lib/history/lines";
import { pin, releasePin } from "@/lib/history/pins";
import { deleteUndoPoint, insertUndoPoint } from "@/lib/store/queries/undo-points";
import type { Writer } from "@/lib/store/store";
import type { Context } from "@/lib/workspace/callers";

/** Who may reverse a change. */
export interface UndoRule {
  tools: readonly Tool[];
  /** An agent must not be able to take back its operator's rollback. */
  isAccountOnly?: boolean;
}

export async function dropUndoPoint(tx: Writer, primitive: string): Promise<void> {
  const dropped = await tx.one(deleteUndoPoint, { primitive });
  if (dropped) await releasePin(tx, dropped.pin);
}

/** Keeps a frozen point as the primitive's one way back, in place of the last. */
export async function keepUndoPoint(
  tx: Writer,
  { app, action }: Context,
  primitive: string,
  before: Point,
  rule: UndoRule,
): Promise<void> {
  const now = app.now();
  await dropUndoPoint(tx, primitive);
  await tx.run(insertUndoPoint, {
    primitive,
    pin: (await pin(tx, before, now + UNDO_LIFETIME_MS)).id,
    action,
    tools: JSON.stringify(rule.tools),
    is_account_only: rule.isAccountOnly ? 1 : 0,
    created_at: now,
  });
}
