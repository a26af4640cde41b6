import { join } from "node:path";
import Database from "better-sqlite3";
import { StartupError } from "@/lib/core/errors";

/**
 * Claims a data folder, and returns how to give it up. The lock is the operating system's,
 * so it ends with the process however that ends.
 */
export function lockFolder(folder: string): () => void {
  const lock = new Database(join(folder, "server.lock"), { timeout: 0 });
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    if ((error as { code?: string }).code !== "SQLITE_BUSY") throw error;
    throw new StartupError(`Another server is already using the data folder ${folder}.`);
  }
  return () => lock.close();
}
