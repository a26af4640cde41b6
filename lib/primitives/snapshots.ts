import { ApiError, quote } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import type { Page } from "@/lib/core/pages";
import { FORK_BASE } from "@/lib/core/tools";
import { freeze } from "@/lib/history/heads";
import { findPin, type Pin, pin, releasePin } from "@/lib/history/pins";
import { selectCheckpoints } from "@/lib/store/queries/checkpoints";
import {
  deleteSnapshotRow,
  insertSnapshot,
  selectSnapshotById,
  selectSnapshotByName,
  selectSnapshots,
} from "@/lib/store/queries/primitives";
import type { PrimitiveRow, SnapshotRow } from "@/lib/store/schema/primitives";
import type { CheckpointRow } from "@/lib/store/schema/time-travel";
import type { Reader, Writer } from "@/lib/store/store";
import { recordAudit } from "@/lib/workspace/audit";
import { type Caller, isAccount, writeAnswer, writeAs } from "@/lib/workspace/callers";
import { loadPrimitive, type PrimitiveContext } from "./rows";
import type { CreateSnapshot, SnapshotInfo } from "./schemas";
import { whereForkBegan } from "./time-travel/fork-bases";

export function describeSnapshot({
  id,
  name,
  created_at,
  primitive,
  checkpoint,
}: SnapshotRow): SnapshotInfo {
  return { id, name, created_at, primitive, checkpoint };
}

/** An agent must not be able to remove its operator's way back. */
export function requireDeletable(caller: Caller, checkpoint: CheckpointRow | undefined): void {
  if (!checkpoint || checkpoint.made_by === "scoped" || isAccount(caller)) return;
  throw new ApiError(
    "forbidden",
    "only an account key can delete a checkpoint that an account key or a schedule made, or its snapshots",
  );
}

/** The reference is tried as an id, then as a label. */
export async function loadSnapshot(
  tx: Reader,
  primitive: string,
  ref: string,
): Promise<SnapshotRow> {
  const snapshot =
    (await tx.one(selectSnapshotById, { primitive, id: ref })) ??
    (await tx.one(selectSnapshotByName, { primitive, name: ref }));
  if (!snapshot) throw new ApiError("not_found", `this primitive has no snapshot ${quote(ref)}`);
  return snapshot;
}

export function pinOf(tx: Reader, snapshot: SnapshotRow): Promise<Pin> {
  return findPin(tx, snapshot.pin) as Promise<Pin>;
}

export async function pinOfRef(tx: Reader, primitive: string, ref: string): Promise<Pin> {
  if (ref === FORK_BASE) return whereForkBegan(tx, primitive);
  return pinOf(tx, await loadSnapshot(tx, primitive, ref));
}

async function addSnapshot(
  tx: Writer,
  { id: primitive, line }: PrimitiveRow,
  fields: Pick<SnapshotRow, "name" | "created_at" | "checkpoint">,
): Promise<SnapshotRow> {
  const { name } = fields;
  if (name !== null && (await tx.one(selectSnapshotByName, { primitive, name }))) {
    throw new ApiError("already_exists", `name: this primitive already has a snapshot "${name}"`);
  }
  const held = await pin(tx, await freeze(tx, line));
  const snapshot = { id: newId(), primitive, pin: held.id, ...fields };
  await tx.run(insertSnapshot, snapshot);
  return snapshot;
}

export async function removeSnapshot(tx: Writer, snapshot: SnapshotRow): Promise<void> {
  await tx.run(deleteSnapshotRow, snapshot);
  await releasePin(tx, snapshot.pin);
}

export function createSnapshot(
  ctx: PrimitiveContext,
  input: CreateSnapshot,
): Promise<SnapshotInfo> {
  return writeAnswer(ctx, async (tx) => {
    const primitive = await loadPrimitive(tx, ctx.primitive.id);
    const snapshot = await addSnapshot(tx, primitive, {
      name: input.name ?? null,
      created_at: ctx.app.now(),
      checkpoint: null,
    });
    await recordAudit(tx, ctx, { primitive, targets: [snapshot.id], status: 201 });
    return describeSnapshot(snapshot);
  });
}

export async function listSnapshots({
  app,
  primitive,
}: PrimitiveContext): Promise<Page<SnapshotInfo>> {
  const rows = await app.store.read((tx) => tx.all(selectSnapshots, { primitive: primitive.id }));
  return { data: rows.map(describeSnapshot), next_cursor: null };
}

export function deleteSnapshot(ctx: PrimitiveContext, ref: string): Promise<void> {
  const { primitive } = ctx;
  return writeAs(ctx, async (tx) => {
    const snapshot = await loadSnapshot(tx, primitive.id, ref);
    if (snapshot.checkpoint) {
      const [checkpoint] = await selectCheckpoints(tx, {
        group: primitive.group_name,
        id: snapshot.checkpoint,
        limit: 1,
      });
      requireDeletable(ctx.caller, checkpoint);
    }
    await removeSnapshot(tx, snapshot);
    await recordAudit(tx, ctx, { primitive, targets: [snapshot.id], status: 204 });
  });
}
