import { sql } from "drizzle-orm";
import { query } from "@/lib/store/query";
import type { LastIds, Reader, Writer } from "@/lib/store/store";

type Counter = { name: string; last: number };

/** Sequences are outside transactions, so these may be ahead of the rows that a read sees. */
const selectCounters = query<void, Counter>(
  () => sql`
    select replace(sequencename, '_id_seq', '') as name, last_value as last from pg_sequences
    where schemaname = current_schema() and last_value is not null`,
);

const updateCounter = query<Counter>(
  (p) => sql`select setval(pg_get_serial_sequence(${p.name}, 'id'), ${p.last})`,
);

export async function readLastIds(tx: Reader): Promise<LastIds> {
  const counters = await tx.all(selectCounters, undefined);
  return Object.fromEntries(counters.map(({ name, last }) => [name, last]));
}

export async function writeLastIds(tx: Writer, ids: LastIds): Promise<void> {
  for (const [name, last] of Object.entries(ids)) {
    if (last > 0) await tx.run(updateCounter, { name, last });
  }
}
