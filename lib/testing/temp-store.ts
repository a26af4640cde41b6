import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createDatabase } from "@/e2e/support/postgres";
import { IN_CLUSTER, TEST_POSTGRES_URL } from "@/e2e/support/shared-services";
import { openStore } from "@/lib/store/open-store";
import type { Store } from "@/lib/store/store";

/** Runs a test on a real store of its own: SQLite, or PostgreSQL in `npm run test:cluster`. */
export async function withTempStore<T>(
  work: (store: Store, folder: string) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "primitives-"));
  const databaseUrl = IN_CLUSTER ? await createDatabase(TEST_POSTGRES_URL) : undefined;
  const store = await openStore({ root: ".", dataDir: folder, databaseUrl });
  try {
    return await work(store, folder);
  } finally {
    await store.close();
    rmSync(folder, { recursive: true });
  }
}
