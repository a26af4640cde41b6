import { type SQL, sql } from "drizzle-orm";
import { type Placeholders, pointQuery, type Query, query } from "@/lib/store/query";
import { type LineRow, lines, type PinRow, pins } from "@/lib/store/schema/history";

type Id = { id: number };

export const selectLine = query<Id, LineRow>((p) => sql`select * from ${lines} where id = ${p.id}`);

/** The line's ancestors, nearest first, each with the epoch at which it is seen. */
export const selectAncestors = query<Id, { line: number; epoch: number }>(
  (p) => sql`
    with recursive chain (line, epoch) as (
      select parent, parent_epoch from ${lines} where id = ${p.id}
      union all
      select parent, parent_epoch from ${lines} join chain on id = chain.line
    )
    select line, epoch from chain where line is not null order by line desc`,
);

export const insertLine = query<Pick<LineRow, "parent" | "parent_epoch" | "epoch" | "chores">, Id>(
  (p) => sql`
    insert into ${lines} (parent, parent_epoch, epoch, held_epoch, chores)
    values (${p.parent}, ${p.parent_epoch}, ${p.epoch}, ${p.epoch} - 1, ${p.chores}) returning id`,
);

export const updateLine = query<LineRow>(
  (p) => sql`
    update ${lines} set
      parent = ${p.parent}, parent_epoch = ${p.parent_epoch}, epoch = ${p.epoch},
      held_epoch = ${p.held_epoch}, is_head = ${p.is_head}, is_staged = ${p.is_staged},
      is_receiving_fold = ${p.is_receiving_fold}, row_count = ${p.row_count},
      chores = ${p.chores}, chore_from = ${p.chore_from}, chore_to = ${p.chore_to}
    where id = ${p.id}`,
);

export const deleteLine = query<Id>((p) => sql`delete from ${lines} where id = ${p.id}`);

export const selectTwoChildren = query<Id, Id>(
  (p) => sql`select id from ${lines} where parent = ${p.id} limit 2`,
);

export const selectChoreAfter = query<Id, Id>(
  (p) => sql`select id from ${lines} where chores > 0 and id > ${p.id} order by id limit 1`,
);

export const selectChoreBefore = query<Id, Id>(
  (p) => sql`select id from ${lines} where chores > 0 and id < ${p.id} order by id desc limit 1`,
);

export const selectPin = query<Id, PinRow>((p) => sql`select * from ${pins} where id = ${p.id}`);

export const selectAnyPin = query<{ line: number }, Id>(
  (p) => sql`select id from ${pins} where line = ${p.line} limit 1`,
);

export const insertPin = query<Omit<PinRow, "id">, PinRow>(
  (p) => sql`
    insert into ${pins} (line, epoch, expires_at)
    values (${p.line}, ${p.epoch}, ${p.expires_at}) returning *`,
);

export const updatePinExpiry = query<Pick<PinRow, "id" | "expires_at">>(
  (p) => sql`update ${pins} set expires_at = ${p.expires_at} where id = ${p.id}`,
);

/** A delete of pins that gives each one. */
export type PinRemoval<Params> = Query<Params, PinRow>;

export function deletePinsIn<Params>(
  ids: (params: Placeholders<Params>) => SQL,
): PinRemoval<Params> {
  return query((p) => sql`delete from ${pins} where id in (${ids(p)}) returning *`);
}

export const deletePin = deletePinsIn<Id>((p) => sql`${p.id}`);

function expiredPins({ now }: Placeholders<{ now: number }>): SQL {
  return sql`select id from ${pins} where expires_at <= ${now} limit 100`;
}

export const selectExpiredPins = query<{ now: number }, Id>(expiredPins);
export const deleteExpiredPins = deletePinsIn(expiredPins);

type Epoch = { epoch: number | null };

/** The lowest epoch at or above the given one that a pin or a child holds. */
export const selectNextHeldEpoch = pointQuery<{ line: number; epoch: number }, Epoch>(
  (p) => sql`
    select min(epoch) as epoch from (
      select min(epoch) as epoch from ${pins} where line = ${p.line} and epoch >= ${p.epoch}
      union all
      select min(parent_epoch) from ${lines} where parent = ${p.line} and parent_epoch >= ${p.epoch}
    ) as held`,
);

export const selectLastHeldEpoch = query<{ line: number }, Epoch>(
  (p) => sql`
    select max(epoch) as epoch from (
      select max(epoch) as epoch from ${pins} where line = ${p.line}
      union all
      select max(parent_epoch) from ${lines} where parent = ${p.line}
    ) as held`,
);
