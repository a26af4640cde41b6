import Database from "better-sqlite3";
import fc from "fast-check";
import { expect, test } from "vitest";
import { splitStatements } from "@/lib/core/sql-split";
import { classify } from "./classify";
import { planQuery, planScript } from "./plan";

const split = (sql) => [...splitStatements(sql)].map(({ text }) => text);

test("semicolons in quotes, comments and trigger bodies do not end a statement", () => {
  const trigger =
    "create temp trigger t after insert on a begin select case when 1 then 2 end; delete from b; end";
  expect(
    split(
      `\uFEFFselect ';''', ";", [;], \`;\` -- ;\r\n/* ; */ from a;;${trigger} ; select 1 /* open`,
    ),
  ).toEqual([`select ';''', ";", [;], \`;\` -- ;\r\n/* ; */ from a`, trigger, "select 1"]);
});

test("SQLite never finds two statements in one piece", () => {
  const db = new Database(":memory:").exec("create table a(b)");
  const part = fc.constantFrom(
    ...["select 1", "select 1", ";", ";", " ", "\n", "\v", "\uFEFF", "\u00a0", "'", '"', "`", "["],
    ...["]", "--", "/*", "*/", "/", "x", "$a(", ")", " end", " as ", "explain "],
    "create trigger t after insert on a begin select 1;",
  );
  let prepared = 0;
  fc.assert(
    fc.property(fc.array(part, { maxLength: 9 }), (parts) => {
      for (const text of split(parts.join(""))) {
        try {
          db.prepare(text);
          prepared++;
        } catch (error) {
          expect(error.message).not.toContain("more than one statement");
        }
      }
    }),
    { seed: 11, numRuns: 20_000 },
  );
  expect(prepared).toBeGreaterThan(500);
});

test.each([
  ["with a as (select 1) select * from a", "rows"],
  ["explain query plan delete from a", "inspect"],
  ['pragma main."Table_Info"(a)', "inspect"],
  ["pragma journal_mode", "inspect"],
  ["pragma user_version = 3", "define"],
  ["PRAGMA foreign_keys('OFF')", "foreign_keys_off"],
  ["begin immediate transaction load", "begin"],
  ['commit transaction "load"', "commit"],
  ["rollback to a", "savepoint"],
  ["vacuum", "vacuum"],
])("%s is allowed", (sql, kind) => {
  expect(classify(sql)).toBe(kind);
});

test.each([
  ["/**/ attach 'other.db' as other", "ATTACH"],
  ["explain attach 'other.db' as other", "ATTACH"],
  ["vacuum main into 'copy.db'", "VACUUM"],
  ["pragma journal_mode = off", "not set"],
  ["pragma 'page_size'(512)", "not set"],
  ["explain pragma query_only = 0", "query_only"],
  ["explain query plan pragma main.[synchronous] = 0", "synchronous"],
  ["explain pragma foreign_keys = off", "EXPLAIN"],
  ["pragma database_list", "database_list"],
  ["pragma writable_schema = on", "writable_schema"],
  ["pragma foreign_keys = off", "lasts for one call"],
  ["begin", "one transaction"],
  ["rollback", "ROLLBACK"],
  ["select 1; select 2", "more than one"],
  ["-- nothing", "no statement"],
  ["select 1\0 where 0", "NUL"],
  ["selec 1", 'near "selec": syntax error'],
])("%j is refused", (sql, cause) => {
  expect(() => planQuery(sql)).toThrow(cause);
});

test("BEGIN and COMMIT may only enclose a whole script", () => {
  expect(planScript("pragma foreign_keys=off; begin; select 1; commit; vacuum").steps).toHaveLength(
    5,
  );
  expect(() => planScript("begin;\nselect 1;\ncommit;\nselect 2")).toThrow("statement 3, line 3");
  expect(() => planScript("select 1; commit")).toThrow("statement 2, line 1");
  expect(() => planScript("begin; select 1")).toThrow("has no COMMIT");
});
