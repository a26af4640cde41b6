import { sql } from "drizzle-orm";
import { query } from "@/lib/store/query";
import { audit } from "@/lib/store/schema/workspace";
import type { LastIds, Reader, Writer } from "@/lib/store/store";

type Counter = { name: string; last: number };

/** The audit log needs no counter here, since its newest entry always stays. */
const selectCounters = query<void, Counter>(
  () => sql`
    select name, seq as last from sqlite_sequence
    union all select 'audit', coalesce(max(id), 0) from ${audit}`,
);

const deleteCounters = query(() => sql`delete from sqlite_sequence`);

const insertCounter = query<Counter>(
  (p) => sql`insert into sqlite_sequence values (${p.name}, cast(${p.last} as integer))`,
);

export async function readLastIds(tx: Reader): Promise<LastIds> {
  const counters = await tx.all(selectCounters, undefined);
  return Object.fromEntries(counters.map(({ name, last }) => [name, last]));
}

export async function writeLastIds(tx: Writer, { audit: _, ...ids }: LastIds): Promise<void> {
  await tx.run(deleteCounters, undefined);
  for (const [name, last] of Object.entries(ids)) await tx.run(insertCounter, { name, last });
}
