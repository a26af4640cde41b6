import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { destination, pino } from "pino";
import { publishDocument } from "@/lib/api/openapi/published";
import { StartupError } from "@/lib/core/errors";
import { claimBlobPlace } from "@/lib/primitives/content/blob-place";
import { registerTypes } from "@/lib/primitives/type-definition";
import { openBlobs } from "@/lib/store/blobs/open-blobs";
import { openStore } from "@/lib/store/open-store";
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
  // A log that cannot be written, as on a full disk, must not stop the server.
  const log = pino(
    { level: config.logLevel, base: null },
    destination({ dest: 2, sync: true }).on("error", () => {}),
  );
  const store = await openStore({ ...config, log });

  // Only now that the folder is locked. The name is one that no folder of the owner's would have.
  const tempDir = join(dataDir, "primitives.tmp");
  rmSync(tempDir, { recursive: true, force: true });
  makePrivateFolder(tempDir);

  const app: App = {
    store,
    blobs: await openBlobs(config.blobUrl, dataDir),
    log,
    now: Date.now,
    dataDir,
    tempDir,
    workersDir: join(root, "dist"),
    masterKey: config.masterKey ?? (await masterKeyFromFile(dataDir, !(await hasWorkspace(store)))),
    environmentKey: config.accountKey,
    embeddings: config.embeddings,
    stopping,
    services: new Map(),
  };
  registerTypes(app, TYPES);
  publishDocument(app, describeApi);
  await openWorkspace(app);
  await claimBlobPlace(app);
  await takeKeyRequests(app);
  return app;
}
