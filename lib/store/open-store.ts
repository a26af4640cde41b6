import { join } from "node:path";
import type { Logger } from "pino";
import { lockFolder } from "./sqlite/folder-lock";
import { requireNativeModule } from "./sqlite/native-module";
import { SqliteStore } from "./sqlite/sqlite-store";
import type { Store } from "./store";

export interface StoreOptions {
  /** The folder that holds `dist` and `drizzle`. */
  root: string;
  dataDir: string;
  /** PostgreSQL's. Without it, the store is SQLite in the data folder. */
  databaseUrl?: string;
  log?: Logger;
}

/** Opens the store, and brings it to this release's format. */
export async function openStore({ root, dataDir, databaseUrl, log }: StoreOptions): Promise<Store> {
  requireNativeModule();
  if (!databaseUrl)
    return new SqliteStore(dataDir, join(root, "drizzle/sqlite"), join(root, "dist"), log);
  const { PostgresStore } = await import("./postgres/postgres-store");
  // The folder holds only caches then, but they are still one server's.
  const unlock = lockFolder(dataDir);
  return PostgresStore.open(databaseUrl, join(root, "drizzle/postgres"), unlock, log);
}
