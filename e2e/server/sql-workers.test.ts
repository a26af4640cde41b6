import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { createGroup } from "@/e2e/support/fixtures";
import { createDatabase, ENDLESS, procFile, workerPids } from "@/e2e/support/sql";
import { expectError, ownServer, PATIENTLY } from "@/e2e/support/vitest";
import { MAX_DB_CACHE_FILES, MAX_SQL_WORKERS } from "@/lib/core/limits";

const SEED = "CREATE TABLE t (a); INSERT INTO t VALUES (1)";
const SPIN = `${ENDLESS} SELECT count(*) FROM n`;
const isAlive = (pid) => procFile(pid, "cmdline") !== "";
const cpuTicks = (pid) => Number(procFile(pid, "stat").split(" ")[13]);

/** Resolves once a worker has spent far more time than starting takes. */
const untilSpinning = (server) =>
  expect.poll(() => workerPids(server.pid).some((pid) => cpuTicks(pid) > 50), PATIENTLY).toBe(true);

test("an endless call is stopped and undone, and the calls around it succeed", async () => {
  const db = await createDatabase((await ownServer().start()).api, SEED);
  const add = () => ok(db.query("INSERT INTO t VALUES (1)"));
  const endless = `${ENDLESS} INSERT INTO t SELECT i FROM n`;
  await Promise.all([
    add(),
    add(),
    expectError(db.query(endless, [], { timeout: 0.2 }), "400 query_timeout", "200 ms"),
    add(),
  ]);
  await expectError(db.exec(`DELETE FROM t; ${SPIN}`, { timeout: 0.2 }), "400 query_timeout");
  await expectError(db.query("SELECT 1", [], { timeout: "6m" }), "400 invalid_request", "timeout");
  expect(await db.value("SELECT count(*) FROM t")).toBe(4);
});

test("a call that eats memory is stopped", async () => {
  const db = await createDatabase((await ownServer().start()).api, SEED);
  const hungry = `${ENDLESS} SELECT ${[1, 2, 3].map((n) => `length(group_concat(printf('%.*c', 1000000, '${n}')))`)} FROM n`;
  await expectError(db.query(hungry, [], { timeout: "5m" }), "400 sql_error", "memory");
  expect(await db.value("SELECT a FROM t")).toBe(1);
});

test.each(["branches", "databases"])(
  "endless calls on many %s leave room for others",
  async (kind) => {
    const server = await ownServer().start();
    const busy = await createDatabase(server.api);
    const calmGroup = kind === "branches" ? "default" : await createGroup(server.api);
    const calm = await createDatabase(server.api, SEED, calmGroup);
    let ended = 0;
    for (let n = 0; n < MAX_SQL_WORKERS; n++) {
      const target = await (kind === "branches"
        ? busy.branchOff(`b${n}`)
        : createDatabase(server.api));
      target.query(SPIN, [], { timeout: "5m" }).then(
        () => ended++,
        () => {},
      );
    }
    await untilSpinning(server);
    await ok(calm.query("INSERT INTO t VALUES (2)"));
    expect(ended).toBe(0);
  },
);

test.each(["SIGKILL", "SIGTERM"] as const)(
  "after %s no worker is left, and answered writes are",
  async (signal) => {
    const server = await ownServer().start();
    const db = await createDatabase(server.api, SEED);
    await ok((await db.branchOff("trial")).query("UPDATE t SET a = 2"));
    if (signal === "SIGKILL") {
      db.query(SPIN, [], { timeout: "5m" }).catch(() => {});
      await untilSpinning(server);
    }
    const workers = workerPids(server.pid);
    await server.restart(signal);
    await expect.poll(() => workers.filter(isAlive), PATIENTLY).toEqual([]);
    expect(await db.through(server.api).value("SELECT a FROM t")).toBe(1);
    expect(await db.through(server.api).on("trial").value("SELECT a FROM t")).toBe(2);
  },
);

test("more databases than the cache holds stay within its limits, and keep their data", async () => {
  const server = await ownServer().start();
  const root = await createDatabase(server.api, SEED);
  const branches = await Promise.all(
    Array.from({ length: MAX_DB_CACHE_FILES + 20 }, (_, n) => root.branchOff(`b${n}`)),
  );
  await Promise.all(branches.map((db, n) => ok(db.query("UPDATE t SET a = ?", [n]))));
  const values = await Promise.all(branches.map((db) => db.value("SELECT a FROM t")));
  expect(values).toEqual(branches.map((_, n) => n));

  const files = () =>
    readdirSync(join(server.dataDir, "primitives.tmp/sql")).filter((file) => file.endsWith(".db"))
      .length;
  await expect.poll(files, PATIENTLY).toBe(MAX_DB_CACHE_FILES);
  expect(workerPids(server.pid).length).toBeLessThanOrEqual(MAX_SQL_WORKERS);
  await ok(server.api.delete(root.path), 204);
  await expect.poll(files, PATIENTLY).toBe(0);
});
