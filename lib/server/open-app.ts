import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { destination, pino } from "pino";
import { publishDocument } from "@/lib/api/openapi/published";
import { StartupError } from "@/lib/core/errors";
import { registerTypes } from "@/lib/primitives/type-definition";
import { FolderBlobs } from "@/lib/store/blobs/folder-blobs";
import { SqliteStore } from "@/lib/store/sqlite/sqlite-store";
import { TYPES } from "@/lib/types";
import type { App } from "@/lib/workspace/app";
import { hasWorkspace, openWorkspace } from "@/lib/workspace/first-start";
import type { Config } from "./config";
import { describeApi } from "./describe-api";
import { masterKeyFromFile } from "./master-key";
import { takeKeyRequests } from "./recovery";

function makePrivateFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    chmodSync(folder, 0o700);
  } catch (error) {
    throw new StartupError(`Cannot use the data folder ${folder}: ${(error as Error).message}`);
  }
}

export async function openApp(config: Config, stopping: AbortSignal): Promise<App> {
  const { root, dataDir } = config;
  process.umask(0o077);
  makePrivateFolder(dataDir);
  const workersDir = join(root, "dist");
  const store = new SqliteStore(dataDir, join(root, "drizzle"), workersDir);

  // Only now that the folder is locked. The name is one that no folder of the owner's would have.
  const tempDir = join(dataDir, "primitives.tmp");
  rmSync(tempDir, { recursive: true, force: true });
  makePrivateFolder(tempDir);

  const app: App = {
    store,
    blobs: new FolderBlobs(join(dataDir, "blobs")),
    // A log that cannot be written, as on a full disk, must not stop the server.
    log: pino(
      { level: config.logLevel, base: null },
      destination({ dest: 2, sync: true }).on("error", () => {}),
    ),
    now: Date.now,
    dataDir,
    tempDir,
    workersDir,
    masterKey: config.masterKey ?? (await masterKeyFromFile(dataDir, !(await hasWorkspace(store)))),
    environmentKey: config.accountKey,
    embeddings: config.embeddings,
    stopping,
    services: new Map(),
  };
  registerTypes(app, TYPES);
  publishDocument(app, describeApi);
  await openWorkspace(app);
  await takeKeyRequests(app);
  return app;
}
