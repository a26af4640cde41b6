import { ApiError, quote } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { Pace } from "@/lib/core/pace";
import { mapPage, type Page, takePage } from "@/lib/core/pages";
import { FORK_BASE } from "@/lib/core/tools";
import { freeze } from "@/lib/history/heads";
import { findPin, type Pin, pin, releasePin, releasePins } from "@/lib/history/pins";
import { selectCheckpoints } from "@/lib/store/queries/checkpoints";
import {
  deleteOldestSnapshotPins,
  deleteOldestSnapshots,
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
import type { CreateSnapshot, ListSnapshots, SnapshotInfo } from "./schemas";
import { whereForkBegan } from "./time-travel/fork-bases";

const SNAPSHOTS_PER_FETCH = 1000;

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

/** Returns how many it removed. */
export async function removeOldestSnapshots(
  tx: Writer,
  primitive: string,
  limit: number,
): Promise<number> {
  const released = await releasePins(tx, deleteOldestSnapshotPins, { primitive, limit });
  return released && tx.run(deleteOldestSnapshots, { primitive, limit });
}

export function createSnapshot(
  ctx: PrimitiveContext,
  input: CreateSnapshot,
): Promise<SnapshotInfo> {
  return writeAnswer(
    ctx,
    async (tx) => {
      const primitive = await loadPrimitive(tx, ctx.primitive.id);
      const snapshot = await addSnapshot(tx, primitive, {
        name: input.name ?? null,
        created_at: ctx.app.now(),
        checkpoint: null,
      });
      await recordAudit(tx, ctx, { primitive, targets: [snapshot.id], status: 201 });
      return describeSnapshot(snapshot);
    },
    ctx.primitive,
  );
}

/** Newest first, from below a pin's id. `expect` is about how many the caller will take. */
export async function* snapshotsOf(
  tx: Reader,
  primitive: string,
  before = Number.MAX_SAFE_INTEGER,
  expect = SNAPSHOTS_PER_FETCH,
): AsyncGenerator<SnapshotRow> {
  const rest = { primitive, before, limit: Math.min(expect, SNAPSHOTS_PER_FETCH) };
  for (const pace = new Pace(); ; await pace.breathe()) {
    const rows = await tx.all(selectSnapshots, rest);
    yield* rows;
    if (rows.length < rest.limit) return;
    rest.before = (rows.at(-1) as SnapshotRow).pin;
  }
}

export function listSnapshots(
  { app, primitive }: PrimitiveContext,
  { limit = Number.POSITIVE_INFINITY, cursor }: ListSnapshots,
): Promise<Page<SnapshotInfo>> {
  return app.store.read(async (tx) => {
    const rows = snapshotsOf(tx, primitive.id, cursor ? Number(cursor) : undefined, limit + 1);
    return mapPage(
      await takePage(rows, { limit, cursorOf: ({ pin }) => String(pin) }),
      describeSnapshot,
    );
  });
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
    await tx.run(deleteSnapshotRow, snapshot);
    await releasePin(tx, snapshot.pin);
    await recordAudit(tx, ctx, { primitive, targets: [snapshot.id], status: 204 });
  });
}
