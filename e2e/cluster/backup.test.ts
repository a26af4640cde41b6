import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import {
  backUpUnderLoad,
  expectUsable,
  readWithAudit,
  restoreAndStart,
  restoreUntilKilled,
} from "@/e2e/cli/backups";
import { fillWorkspace } from "@/e2e/cli/workspace";
import { cliOutput, runCli } from "@/e2e/support/cli";
import { ok } from "@/e2e/support/client";
import { sharedSettings } from "@/e2e/support/cluster";
import { createPrimitive } from "@/e2e/support/fixtures";
import { psql } from "@/e2e/support/postgres";
import { TestServer } from "@/e2e/support/server";
import { ownServer } from "@/e2e/support/vitest";

const sqlite = { PRIMITIVES_MASTER_KEY: "5".repeat(64) };
const postgres = async () => ({ ...(await sharedSettings()), ...sqlite });
const accountKey = "test-key-of-every-restored-server";

function oneServer(): TestServer {
  const server = new TestServer({ accountKey });
  onTestFinished(() => server.dispose());
  return server;
}

async function backUp(server: TestServer): Promise<string> {
  await cliOutput(server, ["backup", "backup.tar"]);
  return join(server.folder, "backup.tar");
}

test("a workspace moves from SQLite to PostgreSQL and back", async () => {
  let source = await oneServer().start(sqlite);
  const sample = await fillWorkspace(source.api);
  for (const settings of [await postgres(), sqlite]) {
    const target = oneServer();
    const api = await restoreAndStart(target, await backUp(source), settings);
    expect(await readWithAudit(api)).toEqual(await readWithAudit(source.api));
    await expectUsable(api, sample);
    source = target;
  }
});

test("a backup of two servers under load restores on both engines", async () => {
  const cluster = await ownServer({ env: sqlite, accountKey }).start();
  const file = join(cluster.folder, "busy.tar");
  const verify = await backUpUnderLoad(cluster, await fillWorkspace(cluster.api), file);
  await verify(await restoreAndStart(oneServer(), file, await postgres()));
  await verify(await restoreAndStart(oneServer(), file, sqlite));
});

test("a restore that is killed in the middle of its rows can be run again", async () => {
  const source = await oneServer().start(sqlite);
  const { path } = await createPrimitive(source.api, "kv");
  for (let key = 0; key < 30; key++) {
    await ok(
      source.api.put(`${path}/keys/${key}`, { value: randomBytes(500_000).toString("hex") }),
    );
  }
  const [file, target, env] = [await backUp(source), oneServer(), await postgres()];
  await restoreUntilKilled(target, file, env);
  const api = await restoreAndStart(target, file, env);
  expect((await ok(api.get(`${path}/stats`))).items).toBe(30);
});

test("a restore refuses a database in use, and the blobs of another workspace", async () => {
  const env = await postgres();
  const file = await backUp(await oneServer().start(env));
  const restore = (settings: typeof env) =>
    runCli(oneServer(), ["restore", file], { env: settings });
  expect((await restore(env)).stderr).toContain("already holds a workspace");
  const empty = await postgres();
  const sameBlobs = { ...empty, PRIMITIVES_BLOB_URL: env.PRIMITIVES_BLOB_URL };
  expect((await restore(sameBlobs)).stderr).toContain("holds another workspace's blobs");
  expect((await restore(empty)).status).toBe(0);
});

test("check finds faults in PostgreSQL, beside a running server", async () => {
  const env = await postgres();
  const server = await oneServer().start(env);
  await fillWorkspace(server.api);
  const damage = (sql: string) => psql(env.PRIMITIVES_DATABASE_URL, sql);
  const check = async () => (await runCli(server, ["check", "--deep"], { env })).stdout;
  await damage("create extension amcheck");
  expect(await check()).toContain("No faults");

  await damage("update groups set primitives = 3");
  await damage("update records set meta = null where key like 'x%'");
  await damage(`update records set blob_hash = repeat('0', 64) where blob_hash is not null`);
  const faults = await check();
  expect(faults).toContain("group agent counts 3 primitives, but has 14");
  expect(faults).toContain("is missing from the expiry index");
  expect(faults).toMatch(/blob 0+ of "large.bin": it is missing/);

  await damage(
    "update pg_index set indpred = null where indexrelid = 'records_by_epoch'::regclass",
  );
  expect(await check()).toContain('lacks matching index tuple within index "records_by_epoch"');
});
