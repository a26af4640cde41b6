import { type SQL, sql } from "drizzle-orm";
import {
  contains,
  filteredQuery,
  insertInto,
  type Placeholders,
  query,
  type When,
} from "@/lib/store/query";
import { lines } from "@/lib/store/schema/history";
import {
  type PrimitiveRow,
  primitives,
  type SnapshotRow,
  snapshots,
} from "@/lib/store/schema/primitives";
import type { WritableCell, WriteScope } from "@/lib/store/store";
import { deletePinsIn } from "./lines";

type Id = { id: string };

const selectPrimitive = query<Id, PrimitiveRow>(
  (p) => sql`select * from ${primitives} where id = ${p.id}`,
);

/** All but the settings, whose indexes would otherwise be rewritten at every write. */
const updatePrimitive = query<PrimitiveRow>(
  (p) => sql`
    update ${primitives} set paused = ${p.paused}, line = ${p.line}, version = ${p.version},
      size_bytes = ${p.size_bytes}, due_at = ${p.due_at}
    where id = ${p.id}`,
);

export const primitiveCell: WritableCell<string, PrimitiveRow> = {
  name: "primitive",
  outlivesCommits: true,
  load: (tx, id) => tx.one(selectPrimitive, { id }),
  save: (tx, _id, primitive) => tx.run(updatePrimitive, primitive),
};

export const insertPrimitive = insertInto(primitives);

export const updatePrimitiveSettings = query<Pick<PrimitiveRow, "id" | "name" | "expires_at">>(
  (p) =>
    sql`update ${primitives} set name = ${p.name}, expires_at = ${p.expires_at} where id = ${p.id}`,
);

export const selectExpiredPrimitives = query<{ now: number; limit: number }, PrimitiveRow>(
  (p) => sql`select * from ${primitives} where expires_at <= ${p.now} limit ${p.limit}`,
);

export const deletePrimitiveRow = query<Id>(
  (p) => sql`delete from ${primitives} where id = ${p.id}`,
);

export const selectNamedPrimitive = query<Pick<PrimitiveRow, "group_name" | "type" | "name">, Id>(
  (p) => sql`
    select id from ${primitives}
    where name = ${p.name} and group_name = ${p.group_name} and type = ${p.type}`,
);

export interface PrimitiveFilters {
  group?: string;
  type?: string;
  name?: string;
  search?: string;
  forked_from?: string;
  cursor?: string;
  limit: number;
}

/** Every filter but `search` has an index. */
function listed(p: Placeholders<PrimitiveFilters>, when: When<PrimitiveFilters>): SQL {
  // Left to itself, SQLite would go through all who have the name, or all of the group.
  const isThatOne = sql`id in (
    select id from ${primitives} where name = ${p.name} and group_name = ${p.group}
  )`;
  return sql`
    from ${primitives} where true
    ${when("group", sql`group_name = ${p.group} ${when("name", isThatOne)}`)}
    ${when("type", sql`type = ${p.type}`)}
    ${when("name", sql`name = ${p.name}`)}
    ${when("forked_from", sql`source_id = ${p.forked_from}`)}
    ${when("cursor", sql`id > ${p.cursor}`)}`;
}

/** `last` is the highest id to look at. */
export const selectPrimitives = filteredQuery<PrimitiveFilters & { last?: string }, PrimitiveRow>(
  (p, when) => sql`
    select * ${listed(p, when)}
    ${when("search", contains(sql`name`, p.search))}
    ${when("last", sql`id <= ${p.last}`)}
    order by id limit ${p.limit}`,
);

/** The id of the one that comes after `limit` others, whatever `search` is. */
export const selectPrimitiveAfter = filteredQuery<PrimitiveFilters, Id>(
  (p, when) => sql`select id ${listed(p, when)} order by id limit 1 offset ${p.limit}`,
);

/** Those with expired items, but for any that a large write is changing. */
export const selectDuePrimitives = query<{ now: number }, WriteScope>(
  (p) => sql`
    select id, group_name from ${primitives} as due
    where due_at <= ${p.now} and (select is_staged from ${lines} where id = due.line) = 0
    order by due_at limit 100`,
);

export const insertSnapshot = insertInto(snapshots);

export const selectSnapshotById = query<{ primitive: string; id: string }, SnapshotRow>(
  (p) => sql`select * from ${snapshots} where id = ${p.id} and primitive = ${p.primitive}`,
);

export const selectSnapshotByName = query<{ primitive: string; name: string }, SnapshotRow>(
  (p) => sql`select * from ${snapshots} where primitive = ${p.primitive} and name = ${p.name}`,
);

/** Newest first. Pins' ids ascend, whichever server made them. */
export const selectSnapshots = query<
  { primitive: string; before: number; limit: number },
  SnapshotRow
>(
  (p) => sql`
    select * from ${snapshots} where primitive = ${p.primitive} and pin < ${p.before}
    order by pin desc limit ${p.limit}`,
);

export const deleteSnapshotRow = query<Id>((p) => sql`delete from ${snapshots} where id = ${p.id}`);

type Some = { primitive: string; limit: number };

function oldestSnapshotPins(p: Placeholders<Some>): SQL {
  return sql`select pin from ${snapshots} where primitive = ${p.primitive} order by pin limit ${p.limit}`;
}

export const deleteOldestSnapshotPins = deletePinsIn(oldestSnapshotPins);

export const deleteOldestSnapshots = query<Some>(
  (p) => sql`
    delete from ${snapshots} where primitive = ${p.primitive} and pin in (${oldestSnapshotPins(p)})`,
);
