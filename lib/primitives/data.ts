// How a type reads and writes its data.
import { type View, viewOfHead } from "@/lib/history/view";
import type { Writer } from "@/lib/store/store";
import { type Change, recordAudit } from "@/lib/workspace/audit";
import { writeAs } from "@/lib/workspace/callers";
import { Draft } from "./draft";
import { loadHead, type PrimitiveContext, requireUnpaused } from "./rows";
import { inTurn, loadForWriting } from "./turns";

/** One consistent read of a primitive. */
export function readData<T>(
  { app, primitive, branch }: Omit<PrimitiveContext, "caller" | "action">,
  work: (view: View, now: number) => Promise<T>,
): Promise<T> {
  return app.store.read(async (tx) => {
    const { line } = requireUnpaused(await loadHead(tx, primitive.id, branch));
    return work(await viewOfHead(tx, line), app.now());
  });
}

/**
 * One atomic, durable and audited write. `change` may be worked out from the result; if that
 * gives nothing, the write is taken to have changed nothing and is not audited.
 */
export function writeData<T>(
  ctx: PrimitiveContext,
  change: Change | ((result: T) => Change | undefined),
  work: (draft: Draft) => Promise<T>,
): Promise<T> {
  return inTurn(ctx.app, [ctx.primitive.id], () =>
    writeAs(ctx, (tx) => applyWrite(tx, ctx, change, work)),
  );
}

/** `writeData` inside a write that is already open, and whose turn has come. */
export async function applyWrite<T>(
  tx: Writer,
  ctx: PrimitiveContext,
  change: Change | ((result: T) => Change | undefined),
  work: (draft: Draft) => Promise<T>,
): Promise<T> {
  const primitive = requireUnpaused(
    await loadForWriting(tx, ctx.app, ctx.primitive.id, ctx.branch),
  );
  const draft = await Draft.open(tx, ctx.app, primitive);
  const result = await work(draft);
  const made = typeof change === "function" ? change(result) : change;
  if (made) {
    await draft.save();
    await recordAudit(tx, ctx, { ...made, primitive });
  }
  return result;
}
