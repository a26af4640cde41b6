import { expect, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { createKey, fork, snapshot } from "@/e2e/support/fixtures";
import { createDatabase, ENDLESS, Sql } from "@/e2e/support/sql";
import { expectError, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();
const SEED = "CREATE TABLE t (a); INSERT INTO t VALUES ('seed')";
const set = (db, value) => ok(db.query("UPDATE t SET a = ?", [value]));
const read = (...dbs) => Promise.all(dbs.map((db) => db.value("SELECT a FROM t")));
const names = async (db) => (await listAll(api, `${db.path}/branches?limit=2`)).map((b) => b.name);

test("branches start as copies and then run apart", async () => {
  const main = await createDatabase(api, SEED);
  const trial = await main.branchOff("trial");
  await set(trial, "trial");
  const deeper = await trial.branchOff("deeper");
  await set(main, "main");
  await ok(trial.query("CREATE TABLE extra (a)"));
  expect(await read(main, trial, deeper)).toEqual(["main", "trial", "trial"]);
  expect((await ok(api.get(`${main.path}/tables?branch=trial`))).data).toHaveLength(2);
  expect((await ok(api.get(`${main.path}/stats`))).items).toBe(1);
  expect(await names(main)).toEqual(["deeper", "main", "trial"]);

  await ok(api.delete(`${main.path}/branches/trial`), 204);
  await expectError(trial.query("SELECT 1"), "404 not_found", "trial");
  expect(await read(deeper, await main.branchOff("trial"))).toEqual(["trial", "main"]);
});

test("a branch that is first read while its source is written sees none of those writes", async () => {
  const fill = `${ENDLESS} INSERT INTO t SELECT 0, randomblob(3000) FROM n LIMIT 3000`;
  const main = await createDatabase(api, `CREATE TABLE t (a, pad); ${fill}`);
  for (let round = 0; round < 4; round++) {
    const branch = await main.branchOff(`b${round}`);
    const [seen] = await Promise.all([
      branch.rows("SELECT DISTINCT a FROM t"),
      set(main, round + 1),
    ]);
    expect(seen).toEqual([[round]]);
  }
});

test("promote makes main a copy of the branch", async () => {
  const main = await createDatabase(api, SEED);
  const trial = await main.branchOff("trial");
  await set(trial, "promoted");
  await ok(trial.query("CREATE TABLE extra (a)"));
  await ok(api.post(`${main.path}/branches/trial/promote`));
  await set(trial, "later");
  expect(await read(main, trial)).toEqual(["promoted", "later"]);
  expect(await ok(api.get(`${main.path}/stats`))).toMatchObject({ items: 2, size_bytes: 3 * 4096 });
});

test("a restore keeps branches, and a fork copies none", async () => {
  const main = await createDatabase(api, SEED);
  const start = await snapshot(api, main.primitive);
  await set(main, "changed");
  const trial = await main.branchOff("trial");
  await ok(api.post(`${main.path}/restore`, { snapshot: start }));
  const copy = new Sql(api, await fork(api, main.primitive));
  expect(await read(main, trial, copy)).toEqual(["seed", "changed", "seed"]);
  expect(await names(copy)).toEqual(["main"]);
  await ok(api.delete(main.path), 204);
  expect(await read(copy)).toEqual(["seed"]);
});

test("bad branch calls are refused", async () => {
  const db = await createDatabase(api, SEED);
  const branches = `${db.path}/branches`;
  await db.branchOff("trial");
  await expectError(api.post(branches, { name: "trial" }), "409 already_exists");
  await expectError(api.post(branches, { name: "main" }), "409 already_exists");
  await expectError(api.post(branches, { name: "Bad Name" }), "400 invalid_request", "name");
  await expectError(api.post(branches, { name: "b", from: "missing" }), "404 not_found");
  await expectError(api.delete(`${branches}/main`), "400 invalid_request", "main");
  await expectError(api.delete(`${branches}/missing`), "404 not_found");
  await expectError(api.post(`${branches}/main/promote`), "400 invalid_request", "main");
  await expectError(api.post(`${branches}/missing/promote`), "404 not_found");
  for (const tool of ["db_branch", "db_execute"]) {
    const key = await createKey(api, { group: "default", tools: [tool] });
    await expectError(key.api.post(`${branches}/trial/promote`), "403 forbidden");
  }
  await ok(api.post(`${db.path}/pause`));
  await expectError(db.on("trial").query("SELECT 1"), "423 paused");
  await expectError(api.post(branches, { name: "b" }), "423 paused");
});

test("writes that race with restores are applied once or refused, never mixed", async () => {
  const db = await createDatabase(api, "CREATE TABLE t (n UNIQUE, pad)");
  const start = await snapshot(api, db.primitive);
  const insert = (n) => ok(db.query("INSERT INTO t VALUES (?, randomblob(3000))", [n]));
  for (let round = 0; round < 10; round++) {
    await Promise.all([
      ...Array.from({ length: 10 }, (_, n) => insert(round * 10 + n)),
      ok(api.post(`${db.path}/restore`, { snapshot: start })),
    ]);
  }
  const copy = new Sql(api, await fork(api, db.primitive));
  expect(await copy.value("PRAGMA integrity_check")).toBe("ok");
  expect(await copy.rows("SELECT n FROM t")).toEqual(await db.rows("SELECT n FROM t"));
  expect(await copy.value("SELECT count(*) FROM t WHERE n < 90")).toBe(0);
});
