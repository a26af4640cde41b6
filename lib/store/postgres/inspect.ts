import { sql } from "drizzle-orm";
import { StartupError } from "@/lib/core/errors";
import type { Inspection } from "@/lib/store/inspection";
import { query } from "@/lib/store/query";
import type { Reader } from "@/lib/store/store";
import { Connections } from "./connections";
import { Presence } from "./presence";
import { Readers } from "./readers";

const ownIndexes = sql`
  from pg_index join pg_class on pg_class.oid = indexrelid
  where relnamespace = current_schema()::regnamespace`;

const selectInvalidIndexes = query<void, string>(
  () => sql`select relname ${ownIndexes} and not indisvalid`,
  ([name]: [string]) => `the index ${name} is not valid`,
);

/** The extension comes with PostgreSQL, but only its administrator can turn it on. */
const selectAmcheck = query<void, object>(
  () => sql`
    select 1 where has_function_privilege(to_regprocedure('bt_index_check(regclass, boolean)'), 'execute')`,
);

/** It fails at the first index that is out of order, or that lacks a row. */
const verifyIndexes = query(
  () => sql`select bt_index_check(indexrelid::regclass, true) ${ownIndexes} and indisvalid`,
);

async function faultsOf(tx: Reader): Promise<string[]> {
  if (await tx.one(selectAmcheck, undefined)) await tx.all(verifyIndexes, undefined);
  return tx.all(selectInvalidIndexes, undefined);
}

export async function inspectPostgres(url: string): Promise<Inspection> {
  const presence = new Presence(url);
  await presence.start().catch(({ message, code }) => {
    throw new StartupError(`PostgreSQL cannot be used: ${message || code}.`);
  });
  // Unlike a server's queries, a check's go over whole tables, and need every kind of plan.
  const connections = new Connections(presence, "set jit = off", 1);
  const readers = new Readers(connections);
  return {
    read: (work) => readers.read(work),
    engineFaults: () => readers.read(faultsOf),
    close: () => connections.close().then(() => presence.close()),
  };
}
