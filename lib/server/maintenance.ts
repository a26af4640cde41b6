// What the CLI does to a store itself. It finds the store through the server's own settings.
import { dirname, join } from "node:path";
import { checkStore } from "@/lib/check/check";
import type { Findings } from "@/lib/check/findings";
import { FolderBlobs } from "@/lib/store/blobs/folder-blobs";
import { inspectSqlite } from "@/lib/store/sqlite/inspect";
import { type Config, readConfig } from "./config";

function configFor(dataDir: string): Config {
  const env = { ...process.env, PRIMITIVES_DATA_DIR: dataDir };
  return readConfig(dirname(import.meta.dirname), env, []);
}

export async function check(dataDir: string, isDeep: boolean): Promise<Findings> {
  const config = configFor(dataDir);
  const store = inspectSqlite(config.dataDir);
  const blobs = new FolderBlobs(join(config.dataDir, "blobs"));
  return checkStore(store, blobs, isDeep).finally(() => store.close());
}
