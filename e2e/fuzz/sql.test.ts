// SQL through the server, beside SQLite itself.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import Database from "better-sqlite3";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { requireProgram } from "@/e2e/support/packages";
import { createDatabase } from "@/e2e/support/sql";
import { useServer } from "@/e2e/support/vitest";
import { quoteName } from "@/lib/core/sql-tokens";
import { mark, splices, textsOf } from "./awkward";
import { faultOfError } from "./described";
import { fuzz } from "./runs";

const { api, folder } = await useServer();
const SCHEMA = "CREATE TABLE a (b); CREATE TABLE log (b)";
const STATE = `
  SELECT quote(b) FROM a UNION ALL SELECT quote(b) FROM log
  UNION ALL SELECT name FROM sqlite_schema`;

const PIECES = [
  ...";;'\"`[] \n\r\f()x1.",
  "\uFEFF",
  "\u00a0",
  "--",
  "/*",
  "*/",
  " end",
  "''",
  "1_0",
  "x'00'",
];
const statement = fc.oneof(
  textsOf(PIECES, 3).map((text) => `insert into a values ('${text.replaceAll("'", "''")}')`),
  textsOf(PIECES, 3).map((text) => `create table ${quoteName(text)} (b)`),
  textsOf(PIECES, 3).map((text) => `/* ${text} */ -- ${text}\n`),
  fc.constantFrom(
    "create trigger t after insert on a begin insert into log values (case when 1 then ';' end); select 1 as [end]; end",
    "create/**/trigger\tif not exists u before insert on a when 1 begin delete from log;/*;*/END",
    "explain create trigger v after delete on a begin select 1; end",
    "with c(b) as (values (1.5e+3)) replace into a select b from c returning *",
    "savepoint s; delete from a; rollback transaction to s; release s",
  ),
);
const scripts = fc
  .tuple(fc.array(statement, { maxLength: 4 }), fc.option(splices(textsOf(PIECES, 2)), { freq: 2 }))
  .map(([statements, change]) => (change ?? String)(statements.join(";")).toWellFormed());

const scripted = await createDatabase(api, SCHEMA);
await ok(api.post(`${scripted.path}/snapshots`, { name: "start" }));

fuzz(
  "a script does what it does in SQLite, or fails where that fails",
  150,
  fc.asyncProperty(scripts, async (script) => {
    const oracle = new Database(":memory:").exec(SCHEMA);
    let expected: unknown;
    try {
      // To SQLite, "/*" opens a comment only if something follows it.
      expected = oracle.exec(`BEGIN; ${script} `).prepare(STATE).raw().all();
    } catch {}
    oracle.close();
    const { status, body } = await scripted.exec(script);
    if (status !== 200) expect(faultOfError(body, status)).toBeUndefined();
    const state = status === 200 ? await scripted.rows(STATE) : undefined;
    await ok(api.post(`${scripted.path}/restore`, { snapshot: "start" }));
    // Alone, "end" commits the oracle's transaction; here it is refused.
    if (!/BEGIN and COMMIT may only/.test(body.error?.message)) expect(state).toEqual(expected);
  }),
);

const PARAMETERS = [
  "?",
  "?",
  "?1",
  "?2",
  "?02",
  "?3",
  ":a",
  "@a",
  "$b",
  ":b",
  ":1",
  ":é",
  ":__proto__",
];

fuzz(
  "each parameter gets the value at the place that SQLite gives it",
  200,
  fc.asyncProperty(
    fc.array(fc.constantFrom(...PARAMETERS), { minLength: 1, maxLength: 4 }),
    async (names) => {
      // As SQLite's page on expressions numbers them.
      const places = new Map<string, number>();
      let count = 0;
      const expected = names.map((name) => {
        const place = Number(/^\?(\d+)/.exec(name)?.[1] ?? places.get(name) ?? count + 1);
        if (name !== "?") places.set(name, place);
        count = Math.max(count, place);
        return place;
      });
      const params = Array.from({ length: count }, (_, index) => index + 1);
      const sql = `SELECT /* ? */ ${names.join(", ")} WHERE ':a' != '' -- ?`;
      const { body } = await scripted.query(sql, params);
      const bareNames = new Set([...places.keys()].map((name) => name.slice(1)));
      if (body.error && bareNames.size < places.size) expect(body.error.message).toMatch("rename");
      else expect(body.rows).toEqual([expected]);
    },
  ),
);

const scalar = fc.oneof(
  fc
    .noBias(fc.double({ noNaN: true, noDefaultInfinity: true }))
    .filter((real) => real % 1 !== 0 || Math.abs(real) > 1e21),
  fc
    .string({ unit: fc.oneof(mark, fc.string({ unit: "binary", maxLength: 1 })) })
    .map((text) => text.toWellFormed()),
  fc.maxSafeInteger(),
);

fuzz(
  "a parameter comes back as it went in",
  40,
  fc.asyncProperty(fc.array(scalar, { minLength: 50, maxLength: 50 }), async (params) => {
    expect(await scripted.rows(`SELECT ${params.map(() => "?")}`, params)).toEqual([params]);
  }),
);

test("a negative zero keeps its sign", async () => {
  expect(await scripted.value("SELECT -0.0")).toBe(-0);
});

requireProgram("sqlite3", "sqlite3");
const cell = fc.oneof(
  textsOf([...PIECES, "\\n", "é😀"]),
  fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }),
  fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  fc.constantFrom(null, 0.5, 1e100, Number.POSITIVE_INFINITY),
);
let dumps = 0;

fuzz(
  "a dump by the sqlite3 shell loads to the same rows",
  15,
  fc.asyncProperty(
    textsOf([..."a ;'\"[]é(", "--"], 4),
    fc.constantFrom(
      "TABLE % (id INTEGER PRIMARY KEY AUTOINCREMENT, b)",
      "VIRTUAL TABLE % USING fts5(b)",
    ),
    fc.array(cell, { maxLength: 5 }),
    async (name, shape, cells) => {
      const table = quoteName(`t${name}`);
      const path = join(folder, `${dumps++}.sqlite`);
      const source = new Database(path).exec(`CREATE ${shape.replace("%", table)}`);
      for (const value of cells) source.prepare(`INSERT INTO ${table} (b) VALUES (?)`).run(value);
      const select = `SELECT typeof(b), hex(b) FROM ${table}`;
      const expected = source.prepare(select).raw().all();
      source.close();
      const loaded = await createDatabase(api, execFileSync("sqlite3", [path, ".dump"]).toString());
      expect(await loaded.rows(select)).toEqual(expected);
    },
  ),
);
