import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { createKey } from "@/e2e/support/fixtures";
import { createDatabase } from "@/e2e/support/sql";
import { expectError, expectUnchanged, useServer } from "@/e2e/support/vitest";

const { api, folder } = await useServer();
const SEED = "CREATE TABLE t (a UNIQUE, b); INSERT INTO t VALUES (1, 'stored')";
const other = join(folder, "other.db");
const keyWith = async (...tools) => (await createKey(api, { group: "default", tools })).api;

test.each([
  `ATTACH '${other}' AS other`,
  `VACUUM INTO '${other}'`,
  `SELECT load_extension('${other}')`,
  "SELECT fts3_tokenizer('simple')",
  "SELECT * FROM pragma_database_list",
  "SELECT * FROM 'PRAGMA_optimize'(65538)",
  "PRAGMA journal_mode = DELETE",
  "EXPLAIN PRAGMA synchronous = FULL",
  "PRAGMA wal_checkpoint",
  "DELETE FROM sqlite_schema",
  "COMMIT",
])("%s is refused on every route", async (sql) => {
  const db = await createDatabase(api, SEED);
  for (const answer of [db.query(sql), db.batch("SELECT 1", sql), db.exec(`SELECT 1; ${sql}`)]) {
    await expectError(answer, "400 sql_error");
  }
  expect(existsSync(other)).toBe(false);
});

test("a view cannot carry a barred function in", async () => {
  const db = await createDatabase(api, "CREATE VIEW v AS SELECT * FROM pragma_database_list");
  await expectError(db.query("SELECT * FROM v"), "400 sql_error");
});

test.each([
  "UPDATE sqlite_schema SET rootpage = 1",
  "INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','u','u',2,'CREATE TABLE u(a)')",
  "INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','t','t',0,'CREATE VIRTUAL TABLE t USING fts5(a)')",
  "INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','u','u',0,'CREATE VIRTUAL TABLE (')",
])("writable_schema does not open the schema to %s", async (sql) => {
  const db = await createDatabase(api, SEED);
  await expectUnchanged(
    () => db.rows("SELECT * FROM sqlite_schema"),
    () => expectError(db.exec(`PRAGMA writable_schema=ON; ${sql}`), "400 sql_error"),
  );
});

test("a key with only db_query reads, and changes nothing", async () => {
  const db = await createDatabase(api, SEED);
  const reader = db.through(await keyWith("db_query"));
  expect(await reader.value("PRAGMA integrity_check")).toBe("ok");
  expect(await reader.value("SELECT count(*) FROM pragma_table_info('t')")).toBe(2);
  await ok(reader.query("EXPLAIN QUERY PLAN SELECT * FROM t"));
  await expectUnchanged(
    async () => (await api.get(`${db.path}/export`)).bytes,
    async () => {
      for (const sql of [
        "WITH x AS (SELECT 1) DELETE FROM t RETURNING a",
        "CREATE TEMP TABLE x (a)",
        "PRAGMA user_version = 1",
        "PRAGMA optimize",
        "ANALYZE",
        "VACUUM",
      ]) {
        await expectError(reader.query(sql), "403 forbidden", "db_execute");
        await expectError(reader.batch("SELECT 1", sql), "403 forbidden", "db_execute");
      }
      await expectError(reader.exec("DELETE FROM t"), "403 forbidden");
      await expectError(reader.api.post(`${db.path}/branches`, { name: "b" }), "403 forbidden");
    },
  );
  await ok(db.query("DELETE FROM t"));
});

test("a key with only db_execute writes, and is shown no rows", async () => {
  const writer = (await createDatabase(api, SEED)).through(await keyWith("db_execute"));
  await ok(writer.query("INSERT INTO t VALUES (2, 'new')"));
  await expectError(writer.query("SELECT * FROM t"), "403 forbidden", "db_query");
  await expectError(writer.query("DELETE FROM t RETURNING b"), "403 forbidden", "db_query");
  await expectError(writer.api.get(`${writer.path}/tables`), "403 forbidden");
  const failure = await writer.query("UPDATE t SET b = json_extract('{}', b)");
  await expectError(failure, "400 sql_error");
  expect(failure.text).not.toContain("stored");
});

test("a SELECT that writes behind the scenes cannot put the file out of step", async () => {
  const add = "INSERT INTO old VALUES ('word');";
  const db = await createDatabase(api, `CREATE VIRTUAL TABLE old USING fts4; ${add}`);
  await ok(db.query(add));
  const optimize = "SELECT optimize(old) FROM old LIMIT 1";
  await expectError(db.through(await keyWith("db_query")).query(optimize), "400 sql_error");
  expect(await db.value(optimize)).toBe("Index optimized");
  const segments = "SELECT count(*) FROM old_segdir";
  expect(await db.value(segments)).toBe(await (await db.branchOff("stored")).value(segments));
});

test("nothing that a call sets reaches the next", async () => {
  const db = await createDatabase(api, SEED);
  const { data } = await ok(
    db.batch(
      "CREATE TABLE temp.t (a)",
      "PRAGMA case_sensitive_like = ON",
      "PRAGMA foreign_keys = OFF",
      "SELECT count(*), 'a' LIKE 'A' FROM t",
    ),
  );
  expect(data[3].rows).toEqual([[0, 0]]);
  expect(await db.rows("SELECT count(*), 'a' LIKE 'A' FROM t")).toEqual([[1, 1]]);
  expect(await db.value("SELECT * FROM pragma_foreign_keys")).toBe(1);

  await ok(db.query("INSERT INTO t VALUES (2, 2)"));
  expect(await db.rows("SELECT last_insert_rowid(), changes()")).toEqual([[0, 0]]);
  expect(await db.value("SELECT total_changes()")).toBe(0);
  await ok(db.query("INSERT INTO t VALUES (3, 3)"));
  const upsert = await ok(db.query("INSERT INTO t VALUES (1, 1) ON CONFLICT DO UPDATE SET b = 1"));
  expect(upsert).toMatchObject({ changes: 1, last_insert_rowid: 0 });
});
