import { expect, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { createKey, createPrimitive, fork, type Primitive, snapshot } from "@/e2e/support/fixtures";
import { expectError, expectUnchanged, useServer } from "@/e2e/support/vitest";
import { MAX_DIFF_ROWS } from "@/lib/core/limits";
import { TableDifference } from "@/lib/types/db/schemas";

const { api } = await useServer();

const exec = (db: Primitive, sql: string) => ok(api.post(`${db.path}/exec`, { sql }));
const values = async (db: Primitive) =>
  (await ok(api.post(`${db.path}/query`, { sql: "SELECT n FROM t ORDER BY n" }))).rows.flat();
const merge = (db: Primitive, copy: Primitive, fields = {}) =>
  api.post(`${db.path}/merge`, { fork: copy.id, ...fields });

async function forked(setUp: string) {
  const db = await createPrimitive(api, "db");
  await exec(db, setUp);
  return { db, copy: await fork(api, db) };
}

async function diffOf(setUp: string, change: string) {
  const { copy } = await forked(setUp);
  await exec(copy, change);
  const differences = await listAll(api, `${copy.path}/diff?from=base&limit=2`);
  return differences.map((difference) => TableDifference.strict().parse(difference));
}

test("a diff has each table's schema and rows, and leaves equal tables out", async () => {
  const [added, gone, users, view, ...others] = await diffOf(
    `CREATE TABLE users (id INTEGER PRIMARY KEY, name TEXT); CREATE TABLE same (a);
     INSERT INTO users VALUES (1, 'ann'), (2, 'bob'), (3, 'cy'); INSERT INTO same VALUES (1);
     CREATE TABLE gone (a); INSERT INTO gone VALUES (x'01')`,
    `UPDATE users SET name = 'Ann' WHERE id = 1; DELETE FROM users WHERE id = 2;
     ALTER TABLE users ADD age; INSERT INTO users VALUES (4, 'di', 30); CREATE INDEX by_age ON users (age);
     DROP TABLE gone; CREATE TABLE "a ""new"" one" (a); CREATE VIEW view AS SELECT 1`,
  );
  expect(others).toEqual([]);
  expect(added).toMatchObject({ key: 'a "new" one', change: "added", before: null });
  expect(gone).toMatchObject({ change: "removed", after: null, rows: { key: ["rowid"] } });
  expect(gone!.rows!.data).toEqual([
    { change: "removed", before: [1, { base64: "AQ==" }], after: null },
  ]);
  expect(view).toMatchObject({ change: "added", after: { type: "view" }, rows: null });
  expect(users!.after!.sql).toMatch(/^CREATE TABLE users .*age\);\nCREATE INDEX by_age/);
  expect(users!.rows).toEqual({
    columns: ["id", "name", "age"],
    key: ["id"],
    added: 1,
    changed: 1,
    removed: 1,
    truncated: false,
    data: [
      { change: "changed", before: [1, "ann", null], after: [1, "Ann", null] },
      { change: "removed", before: [2, "bob", null], after: null },
      { change: "added", before: null, after: [4, "di", 30] },
    ],
  });
});

test.each([
  ["a change of case", "t (a COLLATE NOCASE)", "('a')", "UPDATE t SET a = 'A'", [0, 1, 0]],
  ["1 to 1.0", "t (a)", "(1)", "UPDATE t SET a = 1.0", [0, 1, 0]],
  [
    "NULL in a key",
    "t (k PRIMARY KEY, a)",
    "(NULL, 1), (NULL, 2)",
    "UPDATE t SET a = 3 WHERE a = 1",
    [0, 1, 0],
  ],
  [
    "no rowid",
    "t (a, b, c, PRIMARY KEY (b, a)) WITHOUT ROWID",
    "(1, 1, 1), (1, 2, 1)",
    "UPDATE t SET c = 2 WHERE b = 2",
    [0, 1, 0],
  ],
  ["a column named rowid", "t (rowid)", "(7), (7)", "DELETE FROM t WHERE oid = 1", [0, 0, 1]],
  [
    "a new key",
    "t (a PRIMARY KEY) WITHOUT ROWID",
    "(1)",
    "DROP TABLE t; CREATE TABLE t (b); INSERT INTO t VALUES (1)",
    [1, 0, 1],
  ],
  [
    "a table that becomes a view",
    "t (a)",
    "(1)",
    "DROP TABLE t; CREATE VIEW t AS SELECT 1",
    [0, 0, 1],
  ],
])("rows are compared across %s", async (_name, table, rows, change, counts) => {
  const [found] = await diffOf(`CREATE TABLE ${table}; INSERT INTO t VALUES ${rows}`, change);
  expect([found!.rows!.added, found!.rows!.changed, found!.rows!.removed]).toEqual(counts);
});

test("a full-text table is one table", async () => {
  const found = await diffOf("CREATE VIRTUAL TABLE t USING fts5(a)", "INSERT INTO t VALUES ('x')");
  expect(found).toMatchObject([{ key: "t", rows: { data: [{ after: [1, "x"] }] } }]);
});

test("a virtual table that cannot be read does not hide the others", async () => {
  const found = await diffOf(
    "CREATE VIRTUAL TABLE broken USING fts5(a, content = missing); CREATE TABLE t (a)",
    "INSERT INTO t VALUES (1)",
  );
  expect(found).toMatchObject([{ key: "t" }]);
});

test("integers are exact, and either side may be an empty database", async () => {
  const db = await createPrimitive(api, "db");
  await snapshot(api, db, "empty");
  await exec(db, "CREATE TABLE t (n); INSERT INTO t VALUES (9223372036854775807)");
  for (const sides of ["from=empty", "from=live&to=empty", "from=empty"]) {
    expect((await api.get(`${db.path}/diff?${sides}`)).text).toContain("[1,9223372036854775807]");
  }
});

test("many rows or large ones are counted, and shown in part", async () => {
  const [large, many] = await diffOf(
    "CREATE TABLE many (n); CREATE TABLE large (n)",
    `WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 5000) INSERT INTO many SELECT n FROM c;
     INSERT INTO large VALUES (1), (zeroblob(20000000))`,
  );
  expect(many!.rows).toMatchObject({
    added: 5000,
    truncated: true,
    data: { length: MAX_DIFF_ROWS },
  });
  expect(large!.rows).toMatchObject({ added: 2, truncated: true, data: { length: 1 } });
});

test("a merge takes the fork whole, again and again, and an undo rewinds it", async () => {
  const { db, copy } = await forked("CREATE TABLE t (n)");
  await exec(copy, "INSERT INTO t VALUES (1)");
  expect(await ok(merge(db, copy, { dry_run: true }))).toEqual({ applied: 1, conflicts: [] });
  expect(await values(db)).toEqual([]);
  expect(await ok(merge(db, copy))).toEqual({ applied: 1, conflicts: [] });
  await exec(copy, "INSERT INTO t VALUES (2)");
  expect(await values(db)).toEqual([1]);
  await ok(merge(db, copy));
  expect(await ok(merge(db, copy))).toEqual({ applied: 0, conflicts: [] });
  await ok(api.post(`${db.path}/restore/undo`));
  expect(await values(db)).toEqual([1]);
  await ok(merge(db, copy));
  await ok(api.delete(copy.path));
  await exec(db, "INSERT INTO t VALUES (3)");
  expect(await values(db)).toEqual([1, 2, 3]);
});

test("a source that has changed refuses, and names its tables", async () => {
  const { db, copy } = await forked("CREATE TABLE t (n); CREATE TABLE other (n)");
  await exec(copy, "INSERT INTO other VALUES (1)");
  await exec(db, "PRAGMA user_version = 3");
  await expectError(merge(db, copy), "409 conflict", "sqlite_schema");
  await exec(db, "INSERT INTO t VALUES (5)");
  await expectUnchanged(
    () => values(db),
    async () => {
      expect(await ok(merge(db, copy, { dry_run: true }))).toEqual({
        applied: 0,
        conflicts: ["t"],
      });
      for (const on_conflict of ["fail", "ours", "theirs"]) {
        await expectError(merge(db, copy, { on_conflict }), "409 conflict", /changed "t"$/);
      }
    },
  );
});

test("undoing a promote needs the tools of a promote", async () => {
  const { db } = await forked("CREATE TABLE t (n)");
  const holder = async (...tools: string[]) =>
    (await createKey(api, { group: "default", tools })).api;
  const agent = await holder("db_branch", "db_execute");
  await ok(agent.post(`${db.path}/branches`, { name: "next" }));
  await ok(agent.post(`${db.path}/exec`, { sql: "INSERT INTO t VALUES (1)", branch: "next" }));
  await ok(agent.post(`${db.path}/branches/next/promote`));
  const other = await holder("db_execute", "primitive_snapshot");
  await expectError(other.post(`${db.path}/restore/undo`), "403 forbidden", "db_branch");
  await ok(agent.post(`${db.path}/restore/undo`));
  expect(await values(db)).toEqual([]);
});
