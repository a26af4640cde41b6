import { ApiError, quote } from "@/lib/core/errors";
import { DEFAULT_CHECKPOINTS_KEPT, SECOND_MS } from "@/lib/core/limits";
import { type Page, takePage } from "@/lib/core/pages";
import {
  deleteGroupRow,
  groupCell,
  insertGroup,
  moveGroupContents,
  selectGroups,
} from "@/lib/store/queries/groups";
import type { GroupRow } from "@/lib/store/schema/workspace";
import type { Reader, Writer } from "@/lib/store/store";
import { recordAudit } from "./audit";
import { type Context, writeAs } from "./callers";
import { requireFeature } from "./plans";
import type { CreateGroup, GroupInfo, ListGroups, UpdateGroup } from "./schemas";

export async function loadGroup(tx: Reader, name: string): Promise<GroupRow> {
  const group = await tx.load(groupCell, name);
  if (!group) throw new ApiError("not_found", `there is no group ${quote(name)}`);
  return group;
}

/** Keeps a group's counts in step with its primitives. */
export async function addToGroup(
  tx: Writer,
  name: string,
  { primitives = 0, bytes }: { primitives?: number; bytes: number },
): Promise<void> {
  const group = await loadGroup(tx, name);
  tx.stage(groupCell, name, {
    ...group,
    primitives: group.primitives + primitives,
    size_bytes: group.size_bytes + bytes,
  });
}

export function checkpointsKept(group: GroupRow): number {
  return group.checkpoint_keep ?? DEFAULT_CHECKPOINTS_KEPT;
}

export function describeGroup(group: GroupRow): GroupInfo {
  const {
    name,
    created_at,
    primitives,
    size_bytes,
    max_bytes,
    checkpoint_every_ms: everyMs,
  } = group;
  return {
    name,
    created_at,
    primitives,
    size_bytes,
    max_bytes,
    checkpoint_every: everyMs && everyMs / SECOND_MS,
    checkpoint_keep: checkpointsKept(group),
  };
}

async function withSettings(
  tx: Reader,
  group: GroupRow,
  settings: UpdateGroup,
  now: number,
): Promise<GroupRow> {
  const {
    max_bytes = group.max_bytes,
    checkpoint_keep = group.checkpoint_keep,
    checkpoint_every: everyMs = group.checkpoint_every_ms,
  } = settings;
  const changed = { ...group, max_bytes, checkpoint_keep };
  if (everyMs === group.checkpoint_every_ms) return changed;
  if (everyMs) await requireFeature(tx, "snapshots");
  return { ...changed, checkpoint_every_ms: everyMs, next_checkpoint_at: everyMs && now + everyMs };
}

async function requireFreeName(tx: Reader, name: string): Promise<void> {
  if (!(await tx.load(groupCell, name))) return;
  throw new ApiError("already_exists", `name: the group "${name}" already exists`);
}

async function rename(tx: Writer, group: GroupRow, name: string): Promise<GroupRow> {
  await requireFreeName(tx, name);
  const renamed = { ...group, name };
  await tx.run(insertGroup, renamed);
  for (const move of moveGroupContents) await tx.run(move, { from: group.name, to: name });
  await tx.run(deleteGroupRow, group);
  return renamed;
}

export async function addGroup(tx: Writer, input: CreateGroup, now: number): Promise<GroupRow> {
  const { name } = input;
  await requireFreeName(tx, name);
  const empty: GroupRow = {
    name,
    created_at: now,
    primitives: 0,
    size_bytes: 0,
    max_bytes: null,
    checkpoint_every_ms: null,
    checkpoint_keep: null,
    next_checkpoint_at: null,
  };
  const group = await withSettings(tx, empty, input, now);
  await tx.run(insertGroup, group);
  return group;
}

export function createGroup(ctx: Context, input: CreateGroup): Promise<GroupInfo> {
  return writeAs(ctx, async (tx) => {
    const group = await addGroup(tx, input, ctx.app.now());
    await recordAudit(tx, ctx, { group: group.name, targets: [group.name], status: 201 });
    return describeGroup(group);
  });
}

export function listGroups({ app, caller }: Context, query: ListGroups): Promise<Page<GroupInfo>> {
  const { limit } = query;
  return app.store.read(async (tx) => {
    const filters = { ...query, name: caller.group ?? undefined, limit: limit + 1 };
    const rows = await selectGroups(tx, filters);
    return takePage(rows.map(describeGroup), { limit, cursorOf: ({ name }) => name });
  });
}

export async function getGroup({ app }: Context, name: string): Promise<GroupInfo> {
  return describeGroup(await app.store.read((tx) => loadGroup(tx, name)));
}

export function updateGroup(ctx: Context, name: string, changes: UpdateGroup): Promise<GroupInfo> {
  return writeAs(ctx, async (tx) => {
    const group = await withSettings(tx, await loadGroup(tx, name), changes, ctx.app.now());
    tx.stage(groupCell, name, group);
    const { name: newName = name } = changes;
    await recordAudit(tx, ctx, { group: newName, targets: [...new Set([name, newName])] });
    return describeGroup(newName === name ? group : await rename(tx, group, newName));
  });
}
