import { join } from "node:path";
import { destination, pino } from "pino";
import { publishDocument } from "@/lib/api/openapi/published";
import { ignoreLateErrors } from "@/lib/core/late-errors";
import { claimBlobPlace } from "@/lib/primitives/content/blob-place";
import { registerTypes } from "@/lib/primitives/type-definition";
import { TYPES } from "@/lib/types";
import type { App } from "@/lib/workspace/app";
import { hasWorkspace, openWorkspace } from "@/lib/workspace/first-start";
import type { Config } from "./config";
import { describeApi } from "./describe-api";
import { masterKeyFromFile } from "./master-key";
import { openStorage } from "./open-storage";
import { takeKeyRequests } from "./recovery";

export async function openApp(config: Config, stopping: AbortSignal): Promise<App> {
  const { root, dataDir } = config;
  // A log that cannot be written, as on a full disk, must not stop the server.
  const log = pino(
    { level: config.logLevel, base: null },
    ignoreLateErrors(destination({ dest: 2, sync: true })),
  );
  const { store, blobs, tempDir } = await openStorage(config, log);
  const app: App = {
    store,
    blobs,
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
