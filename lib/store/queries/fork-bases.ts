import { sql } from "drizzle-orm";
import { insertInto, query } from "@/lib/store/query";
import { type ForkBaseRow, forkBases } from "@/lib/store/schema/time-travel";

export const insertForkBase = insertInto(forkBases);

export const selectFirstForkBase = query<{ fork: string }, ForkBaseRow>(
  (p) => sql`select * from ${forkBases} where fork = ${p.fork} order by pin limit 1`,
);

export const deleteForkBasesOf = query<{ id: string }, ForkBaseRow>(
  (p) => sql`delete from ${forkBases} where fork = ${p.id} or source = ${p.id} returning *`,
);
