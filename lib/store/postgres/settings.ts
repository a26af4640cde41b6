import type { ClientConfig } from "pg";
import { SECOND_MS } from "@/lib/core/limits";
import { pg } from "./driver";

/** PostgreSQL counts as away if it takes longer than this to accept a connection or a ping. */
export const PATIENCE_MS = 4 * SECOND_MS;
export const PING_EVERY_MS = SECOND_MS;
/** A server that is silent for this long, being frozen or cut off, loses its locks. */
const SILENCE_MS = 15 * SECOND_MS;

/** The first half of the key of each kind of advisory lock. */
export const LOCK_SPACE = { migration: 1, workspace: 2, commit: 3, name: 4, nameInUse: 5 } as const;

const { INT8, NUMERIC } = pg.types.builtins;
const types = new pg.TypeOverrides();
for (const type of [INT8, NUMERIC]) types.setTypeParser(type, Number);

export function clientConfig(url: string): ClientConfig {
  return {
    connectionString: url,
    fallback_application_name: "primitives",
    connectionTimeoutMillis: PATIENCE_MS,
    keepAlive: true,
    pipeline: true,
    types,
  };
}

/**
 * Every query is written for an index, so each is planned once, and never as a scan that only
 * suits the tables' size at that moment.
 */
export const FOR_READING = `
  set plan_cache_mode = force_generic_plan; set jit = off;
  set enable_seqscan = off; set enable_bitmapscan = off; set enable_sort = off;
  set enable_hashjoin = off; set enable_mergejoin = off;`;

export const FOR_WRITING = `${FOR_READING}
  set idle_in_transaction_session_timeout = ${SILENCE_MS};
  select set_config('synchronous_commit', 'on', false)
  where current_setting('synchronous_commit') = 'off';`;

export const FOR_LOCKING = `set idle_session_timeout = ${SILENCE_MS};`;
