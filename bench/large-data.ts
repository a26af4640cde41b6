// Data for the suites that need a lot of it, loaded through the public API.
import { createReadStream } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { type Client, ok } from "@/e2e/support/client";
import { createPrimitive, type Primitive } from "@/e2e/support/fixtures";
import { Primitives } from "@/lib/client";
import { TableFile } from "@/lib/store/sqlite/table-file";
import { inParallel, progress } from "./harness";
import { keyAt } from "./kv-data";
import { tempFolder } from "./peer";

/** `BENCH_SIZE=0.1` makes these suites' data a tenth as large, for a quick look. */
export function sized(count: number): number {
  return Math.ceil(count * Number(process.env.BENCH_SIZE ?? 1));
}

export function spelled(count: number): string {
  return count.toLocaleString("en-US");
}

/** It finds something for as long as clean-up has work left. */
export const CHORES = "SELECT 1 FROM lines WHERE chores > 0";

/** Waits until a query on a server's own database finds nothing. */
export async function untilNoRow(dataDir: string, query: string): Promise<void> {
  const database = new Database(join(dataDir, "primitives.db"), { readonly: true });
  const statement = database.prepare(query);
  while (statement.get()) await sleep(20);
  database.close();
}

/** A new KV store, filled by one import. */
export async function importedStore(
  api: Client,
  keys: number,
  expires_at: number | null = null,
): Promise<Primitive> {
  progress(`Importing ${spelled(keys)} keys`);
  const path = join(tempFolder(), "keys.sqlite");
  await TableFile.write(path, async (file) => {
    const addRow = file.createTable("kv", { key: "TEXT", value: "TEXT", expires_at: "INTEGER" });
    for (let index = 0; index < keys; index++) {
      addRow({ key: keyAt(index), value: `{"visits":${index},"plan":"team"}`, expires_at });
    }
  });
  const store = await createPrimitive(api, "kv");
  const client = new Primitives({ url: api.url, key: api.key });
  const { items } = await client.handle("kv", store.id).import(createReadStream(path));
  if (items !== keys) throw new Error(`The store holds ${items} keys, not ${keys}.`);
  return store;
}

/** Rewrites one key before each snapshot, so that the key has that many versions. */
export function addSnapshots(api: Client, store: Primitive, count: number): Promise<void> {
  progress(`Taking ${spelled(count)} snapshots`);
  return inParallel(count, 16, async (index) => {
    await ok(api.put(`${store.path}/keys/${keyAt(0)}`, { value: index }));
    await ok(api.post(`${store.path}/snapshots`));
  });
}
