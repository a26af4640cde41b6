import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { createGroup, createPrimitive } from "@/e2e/support/fixtures";
import { createDatabase } from "@/e2e/support/sql";
import { expectError, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();
const NOTES = "CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT UNIQUE)";

test("a result has columns, rows and counts", async () => {
  const db = await createDatabase(api, NOTES);
  expect(await ok(db.query("INSERT INTO notes (text) VALUES (?), (?);", ["a", "b"]))).toEqual({
    columns: [],
    rows: [],
    changes: 2,
    last_insert_rowid: 2,
  });
  expect(await ok(db.query("INSERT INTO notes (text) VALUES ('c') RETURNING id"))).toEqual({
    columns: ["id"],
    rows: [[3]],
    changes: 1,
    last_insert_rowid: 3,
  });
  expect(await ok(db.query("SELECT text, text FROM notes WHERE id = 1"))).toEqual({
    columns: ["text", "text"],
    rows: [["a", "a"]],
    changes: 0,
    last_insert_rowid: 0,
  });
});

test("values keep their type and every digit, in both directions", async () => {
  const db = await createDatabase(api);
  const values = String.raw`9223372036854775807,-9223372036854775808,1,1.0,0.1,1e+300,9e999,null,"","é\u0000😀",{"base64":"AP8="},{"base64":""}`;
  const sql = `SELECT ${values.split(",").map(() => "?")}`;
  const answer = await api.post(`${db.path}/query`, `{"sql":"${sql}","params":[${values}]}`);
  expect(answer.text).toContain(`"rows":[[${values}]]`);
  expect(await db.rows("SELECT ?, ?, typeof(?)", [true, false, 7])).toEqual([[1, 0, "integer"]]);
});

test.each([
  ["SELECT ?2, ?1, ?2", ["a", "b"], ["b", "a", "b"]],
  ["SELECT $2, $1", ["a", "b"], ["b", "a"]],
  ["SELECT ?, :x, ?, :x, '?'", [1, 2, 3], [1, 2, 3, 2, "?"]],
  ["SELECT :a, @b, $c, :__proto__", JSON.parse('{"a":1,"@b":2,"c":3,"__proto__":4}'), [1, 2, 3, 4]],
  ["SELECT 1", null, [1]],
])("%s binds %j", async (sql, params, row) => {
  expect(await (await createDatabase(api)).rows(sql, params)).toEqual([row]);
});

test.each([
  ["SELECT ?, ?", "[1]", "400 sql_error", "takes 2 params, but got 1"],
  ["SELECT 1", "[1]", "400 sql_error", "takes 0 params, but got 1"],
  ["SELECT :a", '{"b":1}', "400 sql_error", "no value for :a"],
  ["SELECT ?", '{"a":1}', "400 sql_error", "must be an array"],
  ["SELECT ?", "[9223372036854775808]", "400 invalid_request", "64 bits"],
  ["SELECT ?", "[[1]]", "400 invalid_request", "params.0"],
  ["SELECT ?", '[{"base64":"*"}]', "400 invalid_request", "base64"],
  ["SELECT ?", "1", "400 invalid_request", "params"],
  ["SELECT * FROM nowhere", "[]", "400 sql_error", "no such table: nowhere"],
])("%s with %s is refused", async (sql, params, error, message) => {
  const db = await createDatabase(api);
  const body = `{"sql":"${sql}","params":${params}}`;
  await expectError(api.post(`${db.path}/query`, body), error, message);
});

test("a call that fails names its statement and leaves nothing", async () => {
  const db = await createDatabase(api, NOTES);
  const add = "INSERT INTO notes (text) VALUES ('a')";
  await expectError(db.batch("CREATE TABLE b (c)", add, add), "400 sql_error", /\[2\]: UNIQUE/);
  await expectError(db.exec(`${add};\n\n${add}`), "400 sql_error", "statement 2, line 3: UNIQUE");
  await expectError(db.exec("INSERT INTO notes (text) VALUES (?)"), "400 sql_error", "params");
  for (const policy of ["FAIL", "ROLLBACK"]) {
    const twice = `INSERT OR ${policy} INTO notes (text) VALUES ('a'), ('a')`;
    await expectError(db.query(twice), "400 sql_error", "UNIQUE");
  }
  expect(await db.rows("SELECT * FROM notes")).toEqual([]);
  expect((await ok(api.get(`${db.path}/stats`))).items).toBe(1);
});

test("foreign keys are on, deferred ones too", async () => {
  const db = await createDatabase(
    api,
    `${NOTES}; CREATE TABLE tags (note REFERENCES notes DEFERRABLE INITIALLY DEFERRED)`,
  );
  await expectError(db.query("INSERT INTO tags VALUES (1)"), "400 sql_error", "FOREIGN KEY");
  await ok(db.batch("INSERT INTO tags VALUES (1)", "INSERT INTO notes VALUES (1, 'a')"));
  expect(await db.rows("SELECT * FROM tags")).toEqual([[1]]);
});

test("calls that run together succeed and fail apart, and each is audited", async () => {
  const db = await createDatabase(api, NOTES);
  const answers = await Promise.all(
    Array.from({ length: 120 }, (_, n) =>
      db.query("INSERT INTO notes (text) VALUES (?)", [n % 80]),
    ),
  );
  const ids = answers.filter(({ status }) => status === 200).map((a) => a.body.last_insert_rowid);
  expect(new Set(ids).size).toBe(80);
  expect(answers.filter(({ status }) => status === 400)).toHaveLength(40);
  expect(await db.value("SELECT count(*) FROM notes")).toBe(80);
  const audit = await ok(api.get(`${db.path}/audit?action=db.query&limit=1000`));
  expect(audit.data).toHaveLength(80);
});

test("a statement sees a schema that changed since it last ran", async () => {
  const db = await createDatabase(api, `${NOTES}; INSERT INTO notes VALUES (1, 'a')`);
  await ok(db.query("SELECT * FROM notes"));
  await ok(db.query("ALTER TABLE notes ADD done DEFAULT 0"));
  expect(await ok(db.query("SELECT * FROM notes"))).toMatchObject({
    columns: ["id", "text", "done"],
    rows: [[1, "a", 0]],
  });
});

test("a result over 16 MiB is refused, and its write undone", async () => {
  const db = await createDatabase(api, NOTES);
  const text = (size) => `printf('%.*c', ${size}, 'x')`;
  expect(await db.value(`SELECT ${text(2 ** 24 - 5)}`)).toHaveLength(2 ** 24 - 5);
  const insert = `INSERT INTO notes VALUES (1, 'a') RETURNING ${text(2 ** 24 - 4)}`;
  await expectError(db.query(insert), "413 payload_too_large", "16 MiB");
  expect(await db.rows("SELECT * FROM notes")).toEqual([]);
});

test("tables lists what users made, and stats counts the tables", async () => {
  const db = await createDatabase(
    api,
    `CREATE TABLE a (id INTEGER PRIMARY KEY AUTOINCREMENT, n TEXT NOT NULL DEFAULT 'x', up AS (upper(n)));
     CREATE TABLE b (k PRIMARY KEY, a REFERENCES a (id) ON DELETE CASCADE) WITHOUT ROWID;
     CREATE UNIQUE INDEX by_n ON a (n, id + 1);
     CREATE VIRTUAL TABLE search USING fts5(body);
     CREATE VIEW broken AS SELECT * FROM missing`,
  );
  expect((await ok(api.get(`${db.path}/tables`))).data).toMatchObject([
    {
      name: "a",
      type: "table",
      columns: [
        { name: "id", type: "INTEGER", primary_key: 1 },
        { name: "n", not_null: true, default: "'x'", generated: false },
        { name: "up", generated: true },
      ],
      indexes: [{ name: "by_n", unique: true, columns: ["n", null] }],
    },
    { name: "b", without_rowid: true, foreign_keys: [{ columns: ["a"], table: "a" }] },
    { name: "broken", type: "view", columns: [] },
    { name: "search", type: "virtual", columns: [{ name: "body" }] },
  ]);
  expect((await ok(api.get(`${db.path}/stats`))).items).toBe(3);
});

test("a quota stops growth but not deletes, and size follows the live pages", async () => {
  const group = await createGroup(api);
  const fill = "INSERT INTO blobs VALUES (zeroblob(500000))";
  const db = await createDatabase(api, `CREATE TABLE blobs (b); ${fill}; ${fill}`, group);
  const size = async () => (await ok(api.get(db.path))).size_bytes;
  expect(await size()).toBeGreaterThan(1_000_000);
  await ok(api.patch(`/v1/groups/${group}`, { max_bytes: 100_000 }));
  const [, refused] = await Promise.all([
    ok(db.query("SELECT 1")),
    db.query("INSERT INTO blobs VALUES (zeroblob(900000))"),
    ok(db.query("DELETE FROM blobs WHERE rowid = 1")),
  ]);
  await expectError(refused, "429 quota_exceeded");
  expect(await db.rows("SELECT rowid FROM blobs")).toEqual([[2]]);
  await ok(db.batch("DELETE FROM blobs", "VACUUM"));
  expect(await size()).toBe(2 * 4096);
  expect((await api.get(`${db.path}/export`)).bytes).toHaveLength(2 * 4096);
});

test("another type is refused", async () => {
  const { path } = await createPrimitive(api, "kv");
  await expectError(api.post(`${path}/query`, { sql: "SELECT 1" }), "400 wrong_type", "kv");
});
