import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Logger } from "pino";
import { StartupError } from "@/lib/core/errors";
import { openBlobs } from "@/lib/store/blobs/open-blobs";
import { openStore } from "@/lib/store/open-store";
import type { App } from "@/lib/workspace/app";
import type { Config } from "./config";

function makePrivateFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    chmodSync(folder, 0o700);
  } catch (error) {
    throw new StartupError(`Cannot use the data folder ${folder}: ${(error as Error).message}`);
  }
}

/** Claims the data folder, and opens the store and the blobs. */
export async function openStorage(
  config: Config,
  log?: Logger,
): Promise<Pick<App, "store" | "blobs" | "tempDir">> {
  const { dataDir, blobUrl } = config;
  process.umask(0o077);
  makePrivateFolder(dataDir);
  const blobs = await openBlobs(blobUrl, dataDir);
  const store = await openStore({ ...config, log });

  // Only now that the folder is locked. The name is one that no folder of the owner's would have.
  const tempDir = join(dataDir, "primitives.tmp");
  rmSync(tempDir, { recursive: true, force: true });
  makePrivateFolder(tempDir);
  return { store, blobs, tempDir };
}
