import { sql } from "drizzle-orm";
import { insertInto, query } from "@/lib/store/query";
import { type ForkBaseRow, forkBases } from "@/lib/store/schema/time-travel";

export const insertForkBase = insertInto(forkBases);

export const selectFirstForkBase = query<{ fork: string }, ForkBaseRow>(
  (p) => sql`select * from ${forkBases} where fork = ${p.fork} order by pin limit 1`,
);

export const deleteForkBasesOf = query<{ id: string; limit: number }, ForkBaseRow>(
  (p) => sql`
    delete from ${forkBases} where pin in (
      select pin from ${forkBases} where fork = ${p.id}
      union all
      select pin from ${forkBases} where source = ${p.id}
      limit ${p.limit}
    ) returning *`,
);

/** Bases in order of fork, and within a fork oldest first. */
export const selectForkBasesAfter = query<
  { fork: string; pin: number; limit: number },
  ForkBaseRow
>(
  (p) => sql`
    select * from ${forkBases} where (fork, pin) > (${p.fork}, ${p.pin})
    order by fork, pin limit ${p.limit}`,
);

export const deleteForkBase = query<{ pin: number }>(
  (p) => sql`delete from ${forkBases} where pin = ${p.pin}`,
);
