import { ApiError, quote } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { Pace } from "@/lib/core/pace";
import { type Page, takePage } from "@/lib/core/pages";
import { releasePins } from "@/lib/history/pins";
import { describeSnapshot, requireDeletable } from "@/lib/primitives/snapshots";
import {
  deleteCheckpointPins,
  deleteCheckpointRow,
  deleteCheckpointSnapshots,
  freezeGroupHeads,
  insertCheckpoint,
  pinFrozenGroupHeads,
  selectCheckpointSnapshots,
  selectCheckpoints,
  selectGroupHeads,
} from "@/lib/store/queries/checkpoints";
import { insertSnapshot } from "@/lib/store/queries/primitives";
import type { SnapshotRow } from "@/lib/store/schema/primitives";
import type { CheckpointRow } from "@/lib/store/schema/time-travel";
import type { Reader, Writer } from "@/lib/store/store";
import { recordAudit } from "@/lib/workspace/audit";
import { type Context, isAccount, writeAnswer, writeAs } from "@/lib/workspace/callers";
import { loadGroup } from "@/lib/workspace/groups";
import type { CheckpointInfo, CreateCheckpoint, ListCheckpoints } from "./schemas";

/** About the size of a snapshot in an answer. */
const SNAPSHOT_BYTES = 200;

export function describeCheckpoint(row: CheckpointRow, snapshots: SnapshotRow[]): CheckpointInfo {
  const { id, name, created_at, made_by } = row;
  return { id, name, created_at, made_by, snapshots: snapshots.map(describeSnapshot) };
}

/** The reference is tried as an id, then as a name. */
export async function loadCheckpoint(
  tx: Reader,
  group: string,
  ref: string,
): Promise<CheckpointRow> {
  await loadGroup(tx, group);
  for (const filter of [{ id: ref }, { name: ref }]) {
    const [checkpoint] = await selectCheckpoints(tx, { group, ...filter, limit: 1 });
    if (checkpoint) return checkpoint;
  }
  throw new ApiError("not_found", `the group "${group}" has no checkpoint ${quote(ref)}`);
}

/** As `addSnapshot` for each primitive would, in a quarter of the statements. */
async function snapshotGroup(tx: Writer, checkpoint: CheckpointRow): Promise<SnapshotRow[]> {
  const { group_name: group, created_at } = checkpoint;
  await tx.run(freezeGroupHeads, { group });
  const pins = await tx.all(pinFrozenGroupHeads, { group });
  const pinOfLine = new Map(pins.map(({ id, line }) => [line, id]));
  const snapshots = (await tx.all(selectGroupHeads, { group })).map(({ id, line }) => ({
    id: newId(),
    primitive: id,
    name: null,
    created_at,
    pin: pinOfLine.get(line) as number,
    checkpoint: checkpoint.id,
  }));
  const pace = new Pace();
  for (const snapshot of snapshots) {
    await tx.run(insertSnapshot, snapshot);
    await pace.breathe();
  }
  return snapshots;
}

/** Snapshots every primitive of a group. It is one write, so it is one instant. */
export async function addCheckpoint(
  tx: Writer,
  ctx: Context,
  { group_name: group, name, made_by }: Pick<CheckpointRow, "group_name" | "name" | "made_by">,
): Promise<CheckpointInfo> {
  await loadGroup(tx, group);
  if (name !== null && (await selectCheckpoints(tx, { group, name, limit: 1 })).length > 0) {
    throw new ApiError("already_exists", `name: this group already has a checkpoint "${name}"`);
  }
  const checkpoint = { id: newId(), group_name: group, name, created_at: ctx.app.now(), made_by };
  await tx.run(insertCheckpoint, checkpoint);
  const snapshots = await snapshotGroup(tx, checkpoint);
  await recordAudit(tx, ctx, { group, targets: [checkpoint.id], status: 201 });
  return describeCheckpoint(checkpoint, snapshots);
}

export async function removeCheckpoint(
  tx: Writer,
  ctx: Context,
  checkpoint: CheckpointRow,
): Promise<void> {
  await releasePins(tx, deleteCheckpointPins, checkpoint);
  await tx.run(deleteCheckpointSnapshots, checkpoint);
  await tx.run(deleteCheckpointRow, checkpoint);
  await recordAudit(tx, ctx, {
    group: checkpoint.group_name,
    targets: [checkpoint.id],
    status: 204,
  });
}

export function createCheckpoint(
  ctx: Context,
  group: string,
  input: CreateCheckpoint,
): Promise<CheckpointInfo> {
  const made_by = isAccount(ctx.caller) ? "account" : "scoped";
  return writeAnswer(ctx, (tx) =>
    addCheckpoint(tx, ctx, { group_name: group, name: input.name ?? null, made_by }),
  );
}

export function listCheckpoints(
  { app }: Context,
  group: string,
  { limit, cursor }: ListCheckpoints,
): Promise<Page<CheckpointInfo>> {
  async function* newestFirst(tx: Reader): AsyncGenerator<CheckpointInfo> {
    await loadGroup(tx, group);
    const pace = new Pace();
    for (const row of await selectCheckpoints(tx, { group, cursor, limit: limit + 1 })) {
      yield describeCheckpoint(row, await tx.all(selectCheckpointSnapshots, row));
      await pace.breathe();
    }
  }
  return app.store.read((tx) =>
    takePage(newestFirst(tx), {
      limit,
      cursorOf: ({ id }) => id,
      bytesOf: ({ snapshots }) => snapshots.length * SNAPSHOT_BYTES,
    }),
  );
}

export function deleteCheckpoint(ctx: Context, group: string, ref: string): Promise<void> {
  return writeAs(ctx, async (tx) => {
    const checkpoint = await loadCheckpoint(tx, group, ref);
    requireDeletable(ctx.caller, checkpoint);
    await removeCheckpoint(tx, ctx, checkpoint);
  });
}
