import { ApiError } from "@/lib/core/errors";
import { Pace } from "@/lib/core/pace";
import { closeHead } from "@/lib/history/heads";
import { deleteGroupRow } from "@/lib/store/queries/groups";
import {
  deletePrimitiveRow,
  primitiveCell,
  selectExpiredPrimitives,
  selectPrimitives,
  updatePrimitiveSettings,
} from "@/lib/store/queries/primitives";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { Writer } from "@/lib/store/store";
import type { App } from "@/lib/workspace/app";
import { recordAudit } from "@/lib/workspace/audit";
import { asServer, type Context, writeAs } from "@/lib/workspace/callers";
import { addToGroup, loadGroup } from "@/lib/workspace/groups";
import { announce, announceAccessChange } from "@/lib/workspace/signals";
import { loadPrimitive, type PrimitiveContext } from "./rows";
import { removeOldestSnapshots } from "./snapshots";
import { dropForkBases } from "./time-travel/fork-bases";
import { dropUndoPoint } from "./time-travel/undo-points";
import { typeNamed } from "./type-definition";

const SNAPSHOTS_PER_WRITE = 500;
const FORK_BASES_PER_WRITE = 100;
const MEMBERS_PER_WRITE = 100;
/** The `expires_at` of a primitive whose delete has begun, and is in the audit log. */
const BEING_DELETED = 0;

/**
 * Only lets go of the data; clean-up frees it later. False means that its snapshots or forks are
 * too many for one write. It has then expired: callers no longer find it, and if this is not
 * called again, as after a crash, `deleteExpired` does the rest.
 */
async function removePrimitive(
  tx: Writer,
  ctx: Context,
  primitive: PrimitiveRow,
): Promise<boolean> {
  const { id, group_name, size_bytes } = primitive;
  if (primitive.expires_at !== BEING_DELETED) {
    await recordAudit(tx, { ...ctx, action: "primitive.delete" }, { primitive, status: 204 });
  }
  announce(tx, ctx.app, id);
  if (
    (await removeOldestSnapshots(tx, id, SNAPSHOTS_PER_WRITE)) === SNAPSHOTS_PER_WRITE ||
    (await dropForkBases(tx, id, FORK_BASES_PER_WRITE)) === FORK_BASES_PER_WRITE
  ) {
    await tx.run(updatePrimitiveSettings, { ...primitive, expires_at: BEING_DELETED });
    return false;
  }
  await typeNamed(ctx.app, primitive.type).beforeDelete?.(tx, ctx.app, primitive);
  await dropUndoPoint(tx, id);
  await closeHead(tx, primitive.line);
  await tx.run(deletePrimitiveRow, { id });
  await addToGroup(tx, group_name, { primitives: -1, bytes: -size_bytes });
  return true;
}

/** Removes as many as fit in one short write, and tells whether that was all of them. */
async function removeSome(tx: Writer, ctx: Context, primitives: PrimitiveRow[]): Promise<boolean> {
  const pace = new Pace();
  for (const [index, primitive] of primitives.entries()) {
    if (index > 0 && pace.isTurnOver) return false;
    if (!(await removePrimitive(tx, ctx, primitive))) return false;
  }
  return true;
}

export async function deletePrimitive(ctx: PrimitiveContext): Promise<void> {
  const { id } = ctx.primitive;
  let isDone = await writeAs(ctx, async (tx) =>
    removePrimitive(tx, ctx, await loadPrimitive(tx, id)),
  );
  while (!isDone) {
    isDone = await ctx.app.store.write(async (tx) => {
      const rest = await tx.load(primitiveCell, id);
      return !rest || removePrimitive(tx, ctx, rest);
    });
  }
}

/** Deletes the forks whose time is up, and finishes deletes that broke off. */
export async function* deleteExpired(app: App): AsyncGenerator<void> {
  const due = { now: app.now(), limit: MEMBERS_PER_WRITE };
  const ctx = asServer(app, "primitive.delete");
  while (await app.store.read((tx) => tx.one(selectExpiredPrimitives, due))) {
    await app.store.write(async (tx) =>
      removeSome(tx, ctx, await tx.all(selectExpiredPrimitives, due)),
    );
    yield;
  }
}

/**
 * A large group takes many writes, each of which deletes some of its primitives whole. The group
 * goes in the last, and its keys with it, by their foreign key.
 */
export async function deleteGroup(ctx: Context, name: string, force: boolean): Promise<void> {
  let createdAt: number | undefined;
  async function step(tx: Writer): Promise<boolean> {
    const { primitives: count, created_at } = await loadGroup(tx, name);
    createdAt ??= created_at;
    if (created_at !== createdAt) {
      throw new ApiError("conflict", `the name "${name}" passed to another group during the call`);
    }
    if (count > 0 && !force) {
      throw new ApiError(
        "conflict",
        `the group "${name}" still has primitives (${count}); pass force=true to delete them too`,
      );
    }
    const members = await selectPrimitives(tx, { group: name, limit: MEMBERS_PER_WRITE });
    if (!(await removeSome(tx, ctx, members)) || members.length < count) return false;
    await tx.run(deleteGroupRow, { name });
    await recordAudit(tx, ctx, { group: name, targets: [name], status: 204 });
    announceAccessChange(tx, ctx.app);
    return true;
  }
  while (!(await writeAs(ctx, step)));
}
