// Scripts and files as real tools write them, checked with the sqlite3 program.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { uniqueName } from "@/e2e/support/fixtures";
import { requireProgram } from "@/e2e/support/packages";
import { createDatabase, type Sql } from "@/e2e/support/sql";
import { expectError, useServer } from "@/e2e/support/vitest";

requireProgram("sqlite3");
const { api, folder } = await useServer();

const LIBRARY = `
  CREATE TABLE loans (book REFERENCES books ON DELETE CASCADE, "who; when" TEXT);
  CREATE TABLE books (id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT, cover BLOB, price REAL);
  CREATE VIRTUAL TABLE search USING fts5(title, content='books', content_rowid='id');
  CREATE VIRTUAL TABLE "shelf's map" USING rtree(id, x0, x1);
  CREATE TRIGGER indexing AFTER INSERT ON books BEGIN
    INSERT INTO search (rowid, title) VALUES (new.id, CASE WHEN 1 THEN new.title END);
  END;
  CREATE VIEW lent AS SELECT title FROM books JOIN loans ON book = id;
  CREATE INDEX by_title ON books (title);
  INSERT INTO books VALUES
    (1, 'It''s; COMMIT;' || char(13, 10) || '-- a whale 🐋', randomblob(20000), 0.1),
    (9007199254740993, '', x'', 1e999);
  INSERT INTO loans VALUES (1, NULL);
  INSERT INTO "shelf's map" VALUES (1, 0, 5);
  ANALYZE;`;

const sqlite3 = (file, input) => execFileSync("sqlite3", ["-bail", file], { input }).toString();

function fileFrom(script: string): string {
  const file = join(folder, uniqueName("source"));
  sqlite3(file, script);
  return file;
}

async function exported(db: Sql): Promise<string> {
  const file = join(folder, uniqueName("export"));
  writeFileSync(file, (await api.get(`${db.path}/export`)).bytes);
  expect(sqlite3(file, "PRAGMA integrity_check")).toBe("ok\n");
  return file;
}

/** A dump's lines in any order, and without those that differ from one SQLite to the next. */
const contents = (file) =>
  sqlite3(file, ".dump")
    .split(/\r?\n/)
    .filter((line) => !/sqlite_stat4|^ANALYZE/.test(line))
    .sort();

async function expectWorkingLibrary(db: Sql): Promise<void> {
  await ok(db.query("INSERT INTO books (id, title) VALUES (2, 'another whale')"));
  expect(await db.rows("SELECT rowid FROM search('whale') ORDER BY 1")).toEqual([[1], [2]]);
  const file = await exported(db);
  expect(sqlite3(file, "SELECT count(*) FROM search('whale'), lent")).toBe("2\n");
}

test.each([
  ["as written", (dump) => dump],
  ["with a BOM", (dump) => `\uFEFF${dump}`],
  ["with CRLF", (dump) => dump.replaceAll("\n", "\r\n")],
])("a .dump %s loads with nothing lost", async (_form, resave) => {
  const source = fileFrom(LIBRARY);
  const db = await createDatabase(api, resave(sqlite3(source, ".dump")));
  expect(contents(await exported(db))).toEqual(contents(source));
  await expectWorkingLibrary(db);
});

test("a dump from a newer sqlite3, which creates sqlite_sequence itself, loads", async () => {
  const db = await createDatabase(
    api,
    `BEGIN TRANSACTION; PRAGMA writable_schema=ON;
     CREATE TABLE IF NOT EXISTS sqlite_sequence(name,seq); DELETE FROM sqlite_sequence;
     INSERT INTO sqlite_sequence VALUES('gone',7); PRAGMA writable_schema=OFF; COMMIT;`,
  );
  expect(await db.rows("SELECT * FROM sqlite_sequence")).toEqual([["gone", 7]]);
});

test("a drizzle-kit migration that rebuilds tables keeps their children", async () => {
  const kit = createRequire(import.meta.url)("drizzle-kit/api");
  const schema = (name) => {
    const id = () => integer().primaryKey();
    const cascade = { onDelete: "cascade" } as const;
    const users = sqliteTable("users", { id: id(), name: name() });
    const user = integer().references(() => users.id, cascade);
    const posts = sqliteTable("posts", { id: id(), name: name(), user });
    const likes = sqliteTable("likes", { post: integer().references(() => posts.id, cascade) });
    return kit.generateSQLiteDrizzleJson({ users, posts, likes });
  };
  const migration = async (from, to) =>
    (await kit.generateSQLiteMigration(await from, await to)).join("--> statement-breakpoint\n");
  const first = schema(() => text());
  const db = await createDatabase(api, await migration(kit.generateSQLiteDrizzleJson({}), first));
  await ok(
    db.exec(`INSERT INTO users VALUES (1, 'a'); INSERT INTO posts VALUES (2, 'b', 1);
             INSERT INTO likes VALUES (2)`),
  );

  const rebuild = await migration(
    first,
    schema(() => text().notNull()),
  );
  expect(rebuild.match(/DROP TABLE/g)).toHaveLength(2);
  await ok(db.exec(rebuild));
  expect(await db.rows("SELECT * FROM users, posts, likes")).toEqual([[1, "a", 2, "b", 1, 2]]);
  await expectError(db.query("UPDATE posts SET name = NULL"), "400 sql_error", "NOT NULL");
  await expectError(
    db.exec("PRAGMA foreign_keys=OFF; DELETE FROM users"),
    "400 sql_error",
    "posts refers to a missing row of users",
  );
});

test.each([
  "",
  "PRAGMA page_size = 512; PRAGMA auto_vacuum = FULL;",
  "PRAGMA page_size = 65536; PRAGMA journal_mode = WAL;",
  "PRAGMA encoding = 'UTF-16be';",
])("a file made with %j imports", async (settings) => {
  const source = fileFrom(settings + LIBRARY);
  const db = await createDatabase(api);
  const stats = await ok(api.post(`${db.path}/import`, readFileSync(source)));
  expect(stats).toMatchObject({ id: db.primitive.id, items: 4 });
  expect(contents(await exported(db))).toEqual(contents(source));
  expect(`${await db.value("PRAGMA page_size")}\n`).toBe(sqlite3(source, "PRAGMA page_size"));
  await expectWorkingLibrary(db);
  await expectError(api.post(`${db.path}/import`, readFileSync(source)), "409 conflict");
});

test("references that were broken in an import do not block a migration", async () => {
  const db = await createDatabase(api);
  const source = fileFrom(`${LIBRARY} INSERT INTO loans VALUES (404, NULL);`);
  await ok(api.post(`${db.path}/import`, readFileSync(source)));
  await ok(db.exec("PRAGMA foreign_keys=OFF; ALTER TABLE loans ADD due"));
});

test.each([
  ["empty", () => Buffer.alloc(0)],
  ["text", () => Buffer.from(LIBRARY)],
  ["cut at a page", (file) => file.subarray(0, -4096)],
  ["cut in a page", (file) => file.subarray(0, -1)],
  ["overwritten", (file) => file.fill(0xab, 8192, 8400)],
])("a file that is %s is refused, and the database stays empty", async (_damage, damage) => {
  const db = await createDatabase(api);
  const body = damage(readFileSync(fileFrom(LIBRARY)));
  await expectError(api.post(`${db.path}/import`, body), "400 invalid_request", "SQLite");
  expect(await ok(api.get(`${db.path}/stats`))).toMatchObject({ items: 0, size_bytes: 0 });
  expect(sqlite3(await exported(db), ".tables")).toBe("");
});
