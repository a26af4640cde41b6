import { sql } from "drizzle-orm";
import { StartupError } from "@/lib/core/errors";
import { ignoreLateErrors } from "@/lib/core/late-errors";
import { CellCache } from "@/lib/store/cell-cache";
import type { Inspection } from "@/lib/store/inspection";
import { query } from "@/lib/store/query";
import type { Reader } from "@/lib/store/store";
import { Connection } from "./connection";
import { pg } from "./driver";
import { readLastIds } from "./last-ids";
import { clientConfig } from "./settings";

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

/** Unlike a server's queries, these go over whole tables, and need every kind of join. */
const SETTINGS = "set jit = off; set enable_seqscan = off; set enable_bitmapscan = off";

export async function inspectPostgres(url: string): Promise<Inspection> {
  const client = ignoreLateErrors(new pg.Client(clientConfig(url)));
  await client.connect().catch(({ message, code }) => {
    throw new StartupError(`PostgreSQL cannot be used: ${message || code}.`);
  });
  await client.query(SETTINGS);

  function read<T>(work: (tx: Reader) => Promise<T>): Promise<T> {
    const connection = new Connection(client);
    const cells = new CellCache();
    const load: Reader["load"] = (cell, key) => cells.load(tx, cell, key);
    const tx: Reader = Object.assign(connection, { load });
    connection.command("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    return work(tx).finally(() => connection.rollBack());
  }

  return {
    read,
    lastIds: readLastIds,
    engineFaults: () => read(faultsOf),
    close: () => client.end(),
  };
}
