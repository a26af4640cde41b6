import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { StartupError } from "@/lib/core/errors";
import { syncFolder } from "@/lib/store/sync-folder";
import { masterKeyText } from "./config";

/** Reads the data folder's key file. Only a new store may have one made. */
export async function masterKeyFromFile(dataDir: string, isNewStore: boolean): Promise<Buffer> {
  const file = join(dataDir, "master.key");
  if (!existsSync(file)) {
    if (!isNewStore) {
      throw new StartupError(
        `This data needs its master key. Set PRIMITIVES_MASTER_KEY, or restore ${file}.`,
      );
    }
    writeFileSync(file, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
    await syncFolder(dataDir);
  }
  const { data: key } = masterKeyText.safeParse(readFileSync(file, "utf8"));
  if (!key) throw new StartupError(`The master key in ${file} must be 64 hex digits.`);
  return key;
}
