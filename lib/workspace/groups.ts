import { ApiError, quote } from "@/lib/core/errors";
import { type Page, takePage } from "@/lib/core/pages";
import { groupCell, insertGroup, selectGroups } from "@/lib/store/queries/groups";
import type { GroupRow } from "@/lib/store/schema/workspace";
import type { Reader, Writer } from "@/lib/store/store";
import { recordAudit } from "./audit";
import { type Context, requireReach, writeAs } from "./callers";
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
  if (primitives === 0 && bytes === 0) return;
  const group = await loadGroup(tx, name);
  tx.stage(groupCell, name, {
    ...group,
    primitives: group.primitives + primitives,
    size_bytes: group.size_bytes + bytes,
  });
}

export async function addGroup(tx: Writer, input: CreateGroup, now: number): Promise<GroupRow> {
  const { name, max_bytes = null } = input;
  if (await tx.load(groupCell, name)) {
    throw new ApiError("already_exists", `name: the group "${name}" already exists`);
  }
  const group = { name, created_at: now, primitives: 0, size_bytes: 0, max_bytes };
  await tx.run(insertGroup, group);
  return group;
}

export function createGroup(ctx: Context, input: CreateGroup): Promise<GroupInfo> {
  return writeAs(ctx, async (tx) => {
    const group = await addGroup(tx, input, ctx.app.now());
    await recordAudit(tx, ctx, { group: group.name, targets: [group.name], status: 201 });
    return group;
  });
}

export function listGroups({ app, caller }: Context, query: ListGroups): Promise<Page<GroupInfo>> {
  const { limit } = query;
  return app.store.read(async (tx) => {
    const filters = { ...query, name: caller.group ?? undefined, limit: limit + 1 };
    return takePage(await selectGroups(tx, filters), { limit, cursorOf: ({ name }) => name });
  });
}

export function getGroup({ app, caller }: Context, name: string): Promise<GroupInfo> {
  requireReach(caller, name);
  return app.store.read((tx) => loadGroup(tx, name));
}

export function updateGroup(ctx: Context, name: string, changes: UpdateGroup): Promise<GroupInfo> {
  return writeAs(ctx, async (tx) => {
    const group = { ...(await loadGroup(tx, name)), ...changes };
    tx.stage(groupCell, name, group);
    await recordAudit(tx, ctx, { group: name, targets: [name] });
    return group;
  });
}
