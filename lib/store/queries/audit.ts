import { sql } from "drizzle-orm";
import { BulkInsert } from "@/lib/store/bulk-insert";
import { columnsBut, contains, filteredQuery, query } from "@/lib/store/query";
import { type AuditRow, audit } from "@/lib/store/schema/workspace";

export const insertAuditEntry = new BulkInsert<Omit<AuditRow, "id">>(
  audit,
  columnsBut(audit, ["id"]),
);

/** The next `rows` entries under an id: their lowest id and their latest time. */
export const selectAuditWindow = filteredQuery<
  { primitive?: string; before: number; rows: number },
  { low: number | null; latest: number }
>(
  (p, when) => sql`
    select min(id) as low, max(at) as latest from (
      select id, at from ${audit} where id < ${p.before}
      ${when("primitive", sql`primitive = ${p.primitive}`)}
      order by id desc limit ${p.rows}
    ) as next`,
);

export interface AuditSearch {
  low: number;
  before: number;
  since: number;
  limit: number;
  until?: number;
  primitive?: string;
  group?: string;
  action?: string;
  actor?: string;
  target?: string;
  /** `target` as the `targets` column holds it. */
  storedTarget?: string;
}

export const selectAuditEntries = filteredQuery<AuditSearch, AuditRow>(
  (p, when) => sql`
    select * from ${audit} where id >= ${p.low} and id < ${p.before} and at >= ${p.since}
    ${when("until", sql`at <= ${p.until}`)}
    ${when("primitive", sql`primitive = ${p.primitive}`)}
    ${when("group", sql`group_name = ${p.group}`)}
    ${when("action", sql`action = ${p.action}`)}
    ${when("actor", sql`${p.actor} in (actor_id, actor_name)`)}
    ${when(
      "target",
      sql`(${contains(sql`targets`, p.storedTarget)} or covers = substr(${p.target}, 1, length(covers)))`,
    )}
    order by id desc limit ${p.limit}`,
);

/** The newest entry always stays, so that an id is never given out twice. */
const oldEntries = sql`
  select id from (select id, at from ${audit} order by id limit 1000) as oldest
  where at < ${sql.placeholder("cutoff")} and id < (select max(id) from ${audit})`;

export const selectOldAuditEntry = query<{ cutoff: number }, { id: number }>(
  () => sql`${oldEntries} limit 1`,
);

export const deleteOldAuditEntries = query<{ cutoff: number }>(
  () => sql`delete from ${audit} where id in (${oldEntries})`,
);

export const selectAuditBounds = query<void, { first: number; last: number }>(
  () => sql`
    select (select min(id) from ${audit}) as "first", id as "last"
    from ${audit} order by id desc limit 1`,
);

export const selectEntriesAfter = query<
  { primitive: string; after: number; limit: number },
  AuditRow
>(
  (p) => sql`
    select * from ${audit} where primitive = ${p.primitive} and id > ${p.after}
    order by id limit ${p.limit}`,
);
