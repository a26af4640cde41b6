import { withSubject } from "@/lib/core/errors";
import { Pace } from "@/lib/core/pace";
import { viewAt } from "@/lib/history/view";
import { addFork } from "@/lib/primitives/fork";
import { replaceData, restoreRule } from "@/lib/primitives/restore";
import { hasExpired, loadPrimitive } from "@/lib/primitives/rows";
import { pinOf } from "@/lib/primitives/snapshots";
import { readTotals } from "@/lib/primitives/totals";
import { inTurn } from "@/lib/primitives/turns";
import { selectCheckpointSnapshots } from "@/lib/store/queries/checkpoints";
import { selectPrimitives } from "@/lib/store/queries/primitives";
import type { PrimitiveRow, SnapshotRow } from "@/lib/store/schema/primitives";
import type { Reader } from "@/lib/store/store";
import { recordAudit } from "@/lib/workspace/audit";
import { type Context, writeAnswer } from "@/lib/workspace/callers";
import { addGroup, describeGroup, loadGroup } from "@/lib/workspace/groups";
import type { GroupInfo } from "@/lib/workspace/schemas";
import { describeCheckpoint, loadCheckpoint } from "./checkpoints";
import type { CheckpointInfo, ForkGroup } from "./schemas";

function blame({ type, name }: PrimitiveRow): (error: unknown) => Promise<never> {
  return (error) => Promise.reject(withSubject(`${type} "${name}"`, error));
}

/** Those that shrink come first, so that a cap is judged by where the whole restore ends. */
async function byGrowth(tx: Reader, snapshots: SnapshotRow[], pace: Pace): Promise<SnapshotRow[]> {
  const sized: { snapshot: SnapshotRow; growth: number }[] = [];
  for (const snapshot of snapshots) {
    const { bytes } = await readTotals(viewAt(tx, await pinOf(tx, snapshot)));
    sized.push({
      snapshot,
      growth: bytes - (await loadPrimitive(tx, snapshot.primitive)).size_bytes,
    });
    await pace.breathe();
  }
  return sized.sort((left, right) => left.growth - right.growth).map(({ snapshot }) => snapshot);
}

export async function restoreGroup(
  ctx: Context,
  group: string,
  ref: string,
): Promise<CheckpointInfo> {
  const { id, members } = await ctx.app.store.read(async (tx) => {
    const checkpoint = await loadCheckpoint(tx, group, ref);
    const snapshots = await tx.all(selectCheckpointSnapshots, checkpoint);
    return { id: checkpoint.id, members: snapshots.map(({ primitive }) => primitive) };
  });
  return inTurn(ctx.app, members, () =>
    writeAnswer(ctx, async (tx) => {
      const checkpoint = await loadCheckpoint(tx, group, id);
      const snapshots = await tx.all(selectCheckpointSnapshots, checkpoint);
      const each = { ...ctx, action: "primitive.restore" };
      const pace = new Pace();
      for (const snapshot of await byGrowth(tx, snapshots, pace)) {
        const primitive = await loadPrimitive(tx, snapshot.primitive);
        const point = await pinOf(tx, snapshot);
        await replaceData(tx, each, primitive, point, restoreRule(ctx), [snapshot.id]).catch(
          blame(primitive),
        );
        await pace.breathe();
      }
      await recordAudit(tx, ctx, { group, targets: [id] });
      return describeCheckpoint(checkpoint, snapshots);
    }),
  );
}

async function* sourcesOf(
  tx: Reader,
  group: string,
  ref: ForkGroup["checkpoint"],
): AsyncGenerator<{ source: PrimitiveRow; snapshot?: SnapshotRow }> {
  if (!ref) {
    const { primitives: limit } = await loadGroup(tx, group);
    for (const source of await selectPrimitives(tx, { group, limit })) yield { source };
    return;
  }
  for (const snapshot of await tx.all(
    selectCheckpointSnapshots,
    await loadCheckpoint(tx, group, ref),
  )) {
    yield { source: await loadPrimitive(tx, snapshot.primitive), snapshot };
  }
}

/** The new group has the same primitives' names, and none of the old one's keys or settings. */
export function forkGroup(
  ctx: Context,
  group: string,
  { name, checkpoint }: ForkGroup,
): Promise<GroupInfo> {
  return writeAnswer(ctx, async (tx) => {
    await loadGroup(tx, group);
    await addGroup(tx, { name }, ctx.app.now());
    const pace = new Pace();
    for await (const { source, snapshot } of sourcesOf(tx, group, checkpoint)) {
      if (hasExpired(source, ctx.app.now())) continue;
      await addFork(tx, ctx, source, { group: name, name: source.name, snapshot }).catch(
        blame(source),
      );
      await pace.breathe();
    }
    await recordAudit(tx, ctx, { group, targets: [name], status: 201 });
    return describeGroup(await loadGroup(tx, name));
  });
}
