import { sql } from "drizzle-orm";
import { contains, filteredQuery, insertInto, query } from "@/lib/store/query";
import { primitives } from "@/lib/store/schema/primitives";
import { checkpoints } from "@/lib/store/schema/time-travel";
import { groupKeys } from "@/lib/store/schema/vault";
import { apiKeys, type GroupRow, groups, usage } from "@/lib/store/schema/workspace";
import type { WritableCell } from "@/lib/store/store";

type Name = { name: string };

const selectGroup = query<Name, GroupRow>(
  (p) => sql`select * from ${groups} where name = ${p.name}`,
);

const updateGroup = query<GroupRow>(
  (p) => sql`
    update ${groups}
    set primitives = ${p.primitives}, size_bytes = ${p.size_bytes}, max_bytes = ${p.max_bytes},
      checkpoint_every_ms = ${p.checkpoint_every_ms}, checkpoint_keep = ${p.checkpoint_keep},
      next_checkpoint_at = ${p.next_checkpoint_at}
    where name = ${p.name}`,
);

export const groupCell: WritableCell<string, GroupRow> = {
  name: "group",
  load: (tx, name) => tx.one(selectGroup, { name }),
  save: (tx, _name, group) => tx.run(updateGroup, group),
};

export const insertGroup = insertInto(groups);

export const deleteGroupRow = query<Name>((p) => sql`delete from ${groups} where name = ${p.name}`);

export const selectGroups = filteredQuery<
  { name?: string; search?: string; cursor?: string; limit: number },
  GroupRow
>(
  (p, when) => sql`
    select * from ${groups} where true
    ${when("name", sql`name = ${p.name}`)}
    ${when("search", contains(sql`name`, p.search))}
    ${when("cursor", sql`name > ${p.cursor}`)}
    order by name limit ${p.limit}`,
);

export interface WorkspaceTotals {
  groups: number;
  primitives: number;
  size_bytes: number;
}

export const selectWorkspaceTotals = query<void, WorkspaceTotals>(
  () => sql`
    select count(*) as "groups", coalesce(sum(primitives), 0) as primitives,
      coalesce(sum(size_bytes), 0) as size_bytes
    from ${groups}`,
);

/** Gives all that belongs to one group to another. The audit log keeps the name that it recorded. */
export const moveGroupContents = [primitives, apiKeys, groupKeys, checkpoints, usage].map((table) =>
  query<{ from: string; to: string }>(
    (p) => sql`update ${table} set group_name = ${p.to} where group_name = ${p.from}`,
  ),
);
