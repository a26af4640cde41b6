import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SqliteStore } from "@/lib/store/sqlite/sqlite-store";
import type { Store } from "@/lib/store/store";

/** Runs a test on a real store in a folder of its own. */
export async function withTempStore<T>(
  work: (store: Store, folder: string) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "primitives-"));
  const store = new SqliteStore(folder, "drizzle/sqlite", "dist");
  try {
    return await work(store, folder);
  } finally {
    await store.close();
    rmSync(folder, { recursive: true });
  }
}
