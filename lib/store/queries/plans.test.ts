// No query may take longer as a table grows, but for those that are meant to read all of one.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { SQLiteSyncDialect } from "drizzle-orm/sqlite-core";
import { afterAll, expect, test } from "vitest";
import type { Query } from "@/lib/store/query";
import { migrateSchema } from "@/lib/store/sqlite/migrate";
import { selectPrimitives } from "./primitives";
import { selectHourlyUsage } from "./usage";

/** They serve `primitives check` and backups. */
const FILES_THAT_READ_ALL = /^(invariants|backup|.*\.test)\./;

const MAY_SCAN = new Set([
  // Tables of one row, or of a few.
  "selectWorkspace",
  "selectBlobPlace",
  "markBlobPlace",
  "deleteExpiredSessions",
  "selectWorkspaceTotals",
  // They stop after the first rows.
  "selectOldAuditEntry",
  "deleteOldAuditEntries",
  "selectAuditBounds",
  "selectAnyStagedLine",
  // At startup, for a scrape, and while a large write is under way.
  "deleteOtherEnvironmentKeys",
  "selectBacklog",
  "selectStagedHeads",
]);

/** A step that reads all of something that is not a subquery's own result. */
const TABLE_SCAN = /^SCAN (?!CONSTANT|step|chain|next|family|\()/m;

const database = new Database(":memory:");
migrateSchema(database, "drizzle/sqlite");
afterAll(() => void database.close());

function planOf({ sql }: Query<unknown, unknown>): string {
  const { sql: text, params } = new SQLiteSyncDialect().sqlToQuery(sql);
  const steps = database.prepare(`EXPLAIN QUERY PLAN ${text}`).all(...params.map(() => 1));
  return steps.map((step: any) => step.detail).join("\n");
}

function* queriesIn(value: any, name: string): Generator<[string, Query<unknown, unknown>]> {
  if (typeof value !== "object" || value === null || "getSQL" in value) return;
  if ("touchesCells" in value) return yield [name, value];
  for (const [key, inner] of Object.entries(value)) yield* queriesIn(inner, name || key);
}

test("queries search an index", async () => {
  const scanning: string[] = [];
  let checked = 0;
  for (const file of readdirSync(import.meta.dirname).filter(
    (name) => !FILES_THAT_READ_ALL.test(name),
  )) {
    for (const [name, query] of queriesIn(
      { ...(await import(join(import.meta.dirname, file))) },
      "",
    )) {
      if (!MAY_SCAN.has(name) && TABLE_SCAN.test(planOf(query)))
        scanning.push(`${name} in ${file}`);
      checked++;
    }
  }
  expect(scanning).toEqual([]);
  expect(checked).toBeGreaterThan(100);
});

/** Stands in for a transaction, and answers with the plan. */
const explainer: any = { all: planOf };

test.each([
  [{ group: "a" }, "group_name=?"],
  [{ type: "kv" }, "type=?"],
  [{ name: "a" }, "name=?"],
  [{ group: "a", type: "kv" }, "group_name=? AND type=?"],
  [{ group: "a", name: "a" }, "name=? AND group_name=?"],
  [{ group: "a", name: "a" }, "name=? AND id=?"],
  [{ type: "kv", name: "a" }, "name=?"],
  [{ group: "a", forked_from: "a" }, "source_id=?"],
])("a list of primitives by %o searches by %s", async (filters, columns) => {
  for (const cursor of [undefined, "a"]) {
    expect(await selectPrimitives(explainer, { ...filters, cursor, limit: 1 })).toContain(
      `(${columns}`,
    );
  }
});

test.each([
  [{ group: "a" }, "group_name=?"],
  [{ primitive: "a" }, "primitive=?"],
])("usage by %o searches by %s", async (filters, columns) => {
  expect(await selectHourlyUsage(explainer, { ...filters, since: 0 })).toContain(`(${columns}`);
});
