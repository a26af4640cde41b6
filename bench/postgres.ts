import { psql, startPostgres as start } from "@/e2e/support/postgres";
import { defer } from "./harness";

export interface Postgres {
  url: string;
  /** Runs each command in psql, and returns what they print. */
  psql(database: string, ...commands: string[]): Promise<string>;
}

/** A new cluster with default settings and the fastest collation, for the rest of the suite. */
export async function startPostgres(): Promise<Postgres> {
  const { url, dispose } = await start({}, "bytes");
  defer(dispose);
  return { url, psql: (database, ...commands) => psql(new URL(database, url).href, ...commands) };
}
