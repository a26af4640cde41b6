import { randomInt } from "node:crypto";
import { ApiError } from "@/lib/core/errors";
import { MAX_NAME_CHARS } from "@/lib/core/limits";
import { freeze } from "@/lib/history/heads";
import { createLine } from "@/lib/history/lines";
import { viewAt } from "@/lib/history/view";
import type { PrimitiveRow, SnapshotRow } from "@/lib/store/schema/primitives";
import type { Writer } from "@/lib/store/store";
import { recordAudit } from "@/lib/workspace/audit";
import { type Context, requireReach, writeAnswer } from "@/lib/workspace/callers";
import { addPrimitive } from "./create";
import { Draft } from "./draft";
import { describePrimitive, loadPrimitive, type PrimitiveContext } from "./rows";
import type { Fork, PrimitiveInfo } from "./schemas";
import { loadSnapshot, pinOf } from "./snapshots";
import { addForkBase } from "./time-travel/fork-bases";
import { readTotals } from "./totals";
import { typeNamed } from "./type-definition";

function defaultForkName(sourceName: string): string {
  const suffix = `-fork-${randomInt(36 ** 6)
    .toString(36)
    .padStart(6, "0")}`;
  return sourceName.slice(0, MAX_NAME_CHARS - suffix.length) + suffix;
}

/** Copies a primitive, live or at one of its snapshots, in constant time. */
export async function addFork(
  tx: Writer,
  ctx: Context,
  source: PrimitiveRow,
  target: { group: string; name: string; snapshot?: SnapshotRow; ttl?: number | null },
): Promise<PrimitiveRow> {
  const { id, group_name: group, type, name } = source;
  const point = target.snapshot ? await pinOf(tx, target.snapshot) : await freeze(tx, source.line);
  const { bytes, dueAt } = target.snapshot
    ? await readTotals(viewAt(tx, point))
    : { bytes: source.size_bytes, dueAt: source.due_at };
  let copy = await addPrimitive(tx, ctx.app, {
    group_name: target.group,
    type,
    name: target.name,
    line: await createLine(tx, point),
    version: source.version,
    size_bytes: bytes,
    due_at: dueAt,
    source_id: id,
    expires_at: target.ttl ? ctx.app.now() + target.ttl : null,
    forked_from: JSON.stringify({ id, group, type, name, snapshot: target.snapshot?.id ?? null }),
  });
  await addForkBase(tx, copy.id, id, point);
  const { afterFork } = typeNamed(ctx.app, type);
  if (afterFork) {
    const draft = await Draft.open(tx, ctx.app, copy);
    await afterFork(draft, source);
    copy = await draft.save();
  }
  const event = { targets: [copy.id], status: 201 };
  await recordAudit(tx, { ...ctx, action: "primitive.fork" }, { ...event, primitive: source });
  await recordAudit(tx, { ...ctx, action: "primitive.create" }, { primitive: copy, status: 201 });
  return copy;
}

export function forkPrimitive(ctx: PrimitiveContext, input: Fork): Promise<PrimitiveInfo> {
  const group = input.group ?? ctx.primitive.group_name;
  requireReach(ctx.caller, group);
  return writeAnswer(ctx, async (tx) => {
    const source = await loadPrimitive(tx, ctx.primitive.id);
    const name = input.name ?? defaultForkName(source.name);
    if (name === source.name && group === source.group_name) {
      throw new ApiError(
        "invalid_request",
        "name: a fork in the same group needs a name of its own",
      );
    }
    const snapshot = input.snapshot ? await loadSnapshot(tx, source.id, input.snapshot) : undefined;
    return describePrimitive(
      await addFork(tx, ctx, source, { group, name, snapshot, ttl: input.ttl }),
    );
  });
}
