// A new account key for whoever can write to the data folder. Only a server may open the store,
// so the key's row, which holds its hash alone, is left in a file for the server to take in.
import { existsSync } from "node:fs";
import { chmod, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { StartupError } from "@/lib/core/errors";
import { insertApiKey, selectApiKey } from "@/lib/store/queries/api-keys";
import type { ApiKeyRow } from "@/lib/store/schema/workspace";
import { syncFolder } from "@/lib/store/sync-folder";
import { makeApiKey } from "@/lib/workspace/api-keys";
import type { App } from "@/lib/workspace/app";
import { recordAudit } from "@/lib/workspace/audit";
import { asServer, describeApiKey } from "@/lib/workspace/callers";
import type { NewApiKey } from "@/lib/workspace/schemas";

export const KEY_REQUESTS_EVERY_MS = 500;
const PATIENCE_MS = 4 * KEY_REQUESTS_EVERY_MS;
const SUFFIX = ".key-request";

/** `active` tells whether a running server has taken the key in. If not, the next start does. */
export async function requestAccountKey(dataDir: string): Promise<NewApiKey & { active: boolean }> {
  if (!(await readdir(dataDir).catch(orEmpty)).includes("server.lock")) {
    throw new StartupError(`${resolve(dataDir)} is not a data folder; name one with --data`);
  }
  const { row, key } = makeApiKey({ name: "recovered", account: true }, Date.now());
  const file = join(dataDir, row.id + SUFFIX);
  await writeFile(`${file}.part`, JSON.stringify(row), { flush: true });
  // The server may run as another user than this command. The folder itself is private.
  await chmod(`${file}.part`, 0o644);
  await rename(`${file}.part`, file);
  await syncFolder(dataDir);
  for (const end = Date.now() + PATIENCE_MS; existsSync(file) && Date.now() < end; )
    await setTimeout(20);
  return { ...describeApiKey(row), key, active: !existsSync(file) };
}

function orEmpty(error: NodeJS.ErrnoException): string[] {
  if (error.code === "ENOENT") return [];
  throw error;
}

export async function takeKeyRequests(app: App): Promise<void> {
  for (const name of await readdir(app.dataDir)) {
    if (!name.endsWith(SUFFIX)) continue;
    const file = join(app.dataDir, name);
    const row: ApiKeyRow = JSON.parse(await readFile(file, "utf8"));
    await app.store.write(async (tx) => {
      // A crash may have come between the commit and the file's removal.
      if (await tx.one(selectApiKey, { id: row.id })) return;
      await tx.run(insertApiKey, row);
      await recordAudit(tx, asServer(app, "api_key.recover"), { targets: [row.id], status: 201 });
    });
    await rm(file);
    // Or a power cut could bring back the file, and with it a key that has since been revoked.
    await syncFolder(app.dataDir);
  }
}
