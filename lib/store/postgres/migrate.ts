import type { Client } from "pg";
import { StartupError } from "@/lib/core/errors";
import { ignoreLateErrors } from "@/lib/core/late-errors";
import { requireKnownFormat } from "@/lib/store/format";
import { drizzle, migrate, pg } from "./driver";
import { clientConfig, LOCK_SPACE } from "./settings";

const OLDEST_VERSION = 14;

async function requireSuitable(client: Client): Promise<void> {
  const { rows } = await client.query(`
    select current_setting('server_encoding') as encoding,
      current_setting('server_version_num')::int / 10000 as version`);
  const { encoding, version } = rows[0];
  if (encoding !== "UTF8") throw new Error(`its encoding is ${encoding}, and must be UTF8`);
  if (version < OLDEST_VERSION) {
    throw new Error(`its version is ${version}, and must be ${OLDEST_VERSION} or later`);
  }
}

/** Brings the database to this release's format. Servers that start together take turns. */
export async function migrateSchema(url: string, migrationsFolder: string): Promise<void> {
  const client = ignoreLateErrors(new pg.Client(clientConfig(url)));
  const place = `The PostgreSQL database "${client.database}" at ${client.host}:${client.port}`;
  let newest: number;
  try {
    await client.connect();
    await requireSuitable(client);
    await client.query(`select pg_advisory_lock(${LOCK_SPACE.migration}, 0)`);
    await migrate(drizzle(client), { migrationsFolder });
    const { rows } = await client.query("select max(created_at) from drizzle.__drizzle_migrations");
    newest = rows[0].max;
  } catch (error) {
    // Drizzle wraps the cause with its whole statement; a refused connection may have only a code.
    const { message, code } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    throw new StartupError(`${place} cannot be used: ${message || code}.`);
  } finally {
    await client.end();
  }
  requireKnownFormat(place, newest, migrationsFolder);
}
