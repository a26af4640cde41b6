// What the CLI does to a store itself. It finds the store through the server's own settings.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { openArchive, type Progress } from "@/lib/backup/archive";
import type { Manifest } from "@/lib/backup/format";
import { restore as restoreInto } from "@/lib/backup/restore";
import { checkStore } from "@/lib/check/check";
import type { Findings } from "@/lib/check/findings";
import { openBlobs } from "@/lib/store/blobs/open-blobs";
import { inspectStore } from "@/lib/store/inspection";
import type { WorkspaceTotals } from "@/lib/store/queries/groups";
import { masterKeyCheck } from "@/lib/workspace/first-start";
import { type Config, readConfig } from "./config";
import { masterKeyFromFile } from "./master-key";
import { openStorage } from "./open-storage";

function configFor(dataDir: string): Config {
  const env = { ...process.env, PRIMITIVES_DATA_DIR: dataDir };
  return readConfig(dirname(import.meta.dirname), env, []);
}

export async function check(dataDir: string, isDeep: boolean): Promise<Findings> {
  const config = configFor(dataDir);
  const store = await inspectStore(config);
  try {
    return await checkStore(store, await openBlobs(config.blobUrl, config.dataDir), isDeep);
  } finally {
    await store.close();
  }
}

/** Refuses a wrong key, and tells whether there is one. Only a server needs it. */
async function verifyMasterKey(
  { masterKey, dataDir }: Config,
  manifest: Manifest,
): Promise<boolean> {
  const file = join(dataDir, "master.key");
  if (!masterKey && !existsSync(file)) return false;
  const key = masterKey ?? (await masterKeyFromFile(dataDir, false));
  if (masterKeyCheck(key) === manifest.master_key_check) return true;
  const source = masterKey ? "PRIMITIVES_MASTER_KEY" : file;
  throw new Error(`${source} is not the master key that this backup was made with`);
}

/** Touches the target only once the archive and the master key are known to be right. */
export async function restore(
  dataDir: string,
  file: string,
  progress: Progress = (chunks) => chunks,
): Promise<WorkspaceTotals & { backed_up_at: number; has_master_key: boolean }> {
  const config = configFor(dataDir);
  const archive = await openArchive(file, progress);
  try {
    const has_master_key = await verifyMasterKey(config, archive.manifest);
    const target = await openStorage(config);
    const totals = await restoreInto(target, archive).finally(() => target.store.close());
    return { ...totals, backed_up_at: archive.manifest.created_at, has_master_key };
  } finally {
    await archive.close();
  }
}
