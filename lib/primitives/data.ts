// How a type reads and writes its data.
import { freeze } from "@/lib/history/heads";
import type { Pin } from "@/lib/history/pins";
import { type View, viewAt, viewOfHead } from "@/lib/history/view";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { Writer } from "@/lib/store/store";
import { type Change, recordAudit } from "@/lib/workspace/audit";
import { type Caller, isAccount, writeAnswer } from "@/lib/workspace/callers";
import { Draft } from "./draft";
import { leasePoint } from "./pinned";
import { loadHead, type PrimitiveContext, requireUnpaused } from "./rows";
import { pinOfRef } from "./snapshots";
import { inTurn, loadForWriting } from "./turns";

/** Background work reads with no caller. */
type ReadContext = Omit<PrimitiveContext, "caller" | "action"> & { caller?: Caller };

/** An account key may read the snapshots of a paused primitive. */
export function requireReadable<Row extends PrimitiveRow>(ctx: ReadContext, primitive: Row): Row {
  return ctx.snapshot !== undefined && ctx.caller && isAccount(ctx.caller)
    ? primitive
    : requireUnpaused(primitive);
}

/** One consistent read of a primitive, or of the snapshot that the request names. */
export function readData<T>(
  ctx: ReadContext,
  work: (view: View, now: number) => Promise<T>,
): Promise<T> {
  const { app, primitive, branch, snapshot } = ctx;
  return app.store.read(async (tx) => {
    const { line } = requireReadable(ctx, await loadHead(tx, primitive.id, branch));
    const view =
      snapshot === undefined
        ? await viewOfHead(tx, line)
        : viewAt(tx, await pinOfRef(tx, primitive.id, snapshot));
    return work(view, app.now());
  });
}

/** Pins what `readData` would read, for `whilePinned`. */
export async function leaseData(tx: Writer, ctx: PrimitiveContext): Promise<Pin> {
  const { app, primitive, branch, snapshot } = ctx;
  const { line } = requireReadable(ctx, await loadHead(tx, primitive.id, branch));
  return leasePoint(
    tx,
    app,
    snapshot === undefined ? await freeze(tx, line) : await pinOfRef(tx, primitive.id, snapshot),
  );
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
    writeAnswer(ctx, (tx) => applyWrite(tx, ctx, change, work), ctx.primitive),
  );
}

export async function openDraft(
  tx: Writer,
  { app, primitive, branch }: PrimitiveContext,
): Promise<Draft> {
  return await Draft.open(tx, app, requireUnpaused(await loadForWriting(tx, primitive.id, branch)));
}

export function recordChange(
  { tx, primitive }: Draft,
  ctx: PrimitiveContext,
  { targets, covers, status }: Change,
): Promise<void> {
  return recordAudit(tx, ctx, { primitive, changesData: true, targets, covers, status });
}

/** `writeData` inside a write that is already open, and whose turn has come. */
export async function applyWrite<T>(
  tx: Writer,
  ctx: PrimitiveContext,
  change: Change | ((result: T) => Change | undefined),
  work: (draft: Draft) => Promise<T>,
): Promise<T> {
  const draft = await openDraft(tx, ctx);
  const result = await work(draft);
  const made = typeof change === "function" ? change(result) : change;
  if (made) {
    await draft.save();
    await recordChange(draft, ctx, made);
  }
  return result;
}
