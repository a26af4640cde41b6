// Two stores on one database, as two servers have.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getTableColumns } from "drizzle-orm";
import { afterEach, beforeEach, expect, test } from "vitest";
import { createDatabase, psql } from "@/e2e/support/postgres";
import { TEST_POSTGRES_URL } from "@/e2e/support/shared-services";
import { BulkInsert } from "@/lib/store/bulk-insert";
import { openStore } from "@/lib/store/open-store";
import { insertAuditEntry } from "@/lib/store/queries/audit";
import { groupCell, insertGroup, selectGroups } from "@/lib/store/queries/groups";
import { insertPrimitive } from "@/lib/store/queries/primitives";
import { insertRecord, lookUps, selectRecordAbove } from "@/lib/store/queries/records";
import { primitives } from "@/lib/store/schema/primitives";
import { audit, groups } from "@/lib/store/schema/workspace";
import type { Store, Writer } from "@/lib/store/store";

const A = { id: "a", group_name: "a" };
const B = { id: "b", group_name: "b" };

let url: string;
let folders: string[];
let one: Store;
let other: Store;

function rowOf(table, given): any {
  const blanks = Object.entries(getTableColumns(table)).map(([name, column]: [string, any]) => [
    name,
    column.notNull ? (column.dataType === "number" ? 0 : "") : null,
  ]);
  return { ...Object.fromEntries(blanks), ...given };
}

beforeEach(async () => {
  url = await createDatabase(TEST_POSTGRES_URL);
  folders = [0, 1].map(() => mkdtempSync(join(tmpdir(), "primitives-")));
  const opening = folders.map((dataDir) => openStore({ root: ".", dataDir, databaseUrl: url }));
  [one, other] = (await Promise.all(opening)) as [Store, Store];
  await one.write(async (tx) => {
    for (const scope of [A, B]) {
      await tx.run(insertGroup, rowOf(groups, { name: scope.group_name }));
      await tx.run(insertPrimitive, rowOf(primitives, scope));
    }
  });
});

afterEach(async () => {
  await Promise.all([one.close(), other.close()]);
  for (const folder of folders) rmSync(folder, { recursive: true });
});

async function grow(tx: Writer, name = "a") {
  const row = (await tx.load(groupCell, name))!;
  tx.stage(groupCell, name, { ...row, size_bytes: row.size_bytes + 1 });
  return row.size_bytes + 1;
}

/** Starts a write, and keeps it open until the result is called. */
async function openWrite(store: Store, scope, work: (tx: Writer) => Promise<unknown> = grow) {
  let end!: () => void;
  let write!: Promise<unknown>;
  await new Promise<void>((begun) => {
    write = store.write(async (tx) => {
      await work(tx);
      await new Promise<void>((resolve) => {
        end = resolve;
        begun();
      });
    }, scope);
  });
  return () => {
    end();
    return write;
  };
}

const SESSIONS = "from pg_stat_activity where datname = current_database()";

function untilOneWaits() {
  const waiting = () => psql(url, `select count(*) ${SESSIONS} and wait_event_type = 'Lock'`);
  return expect.poll(waiting, { timeout: 10_000 }).toBe("1\n");
}

test("a write of one group does not wait for another group's", async () => {
  const end = await openWrite(one, A);
  expect(await other.write((tx) => grow(tx, "b"), B)).toBe(1);
  await end();
});

test.each([
  ["its own group's", A, A],
  ["one with no scope", undefined, A],
  ["any, if it has no scope", A, undefined],
  ["its group's, under a name that the group has lost", A, { id: "a", group_name: "b" }],
])("a write waits for %s", async (_name, first, second) => {
  const end = await openWrite(one, first);
  const later = other.write(grow, second);
  await untilOneWaits();
  await end();
  expect(await later).toBe(2);
});

test("under the starter plan's cap, groups take turns", async () => {
  await psql(url, "insert into workspace values (1, 'starter', null, 0, '')");
  const end = await openWrite(one, A);
  const later = other.write((tx) => tx.load(groupCell, "a"), B);
  await untilOneWaits();
  await end();
  expect(await later).toMatchObject({ size_bytes: 1 });
});

test("deferred rows get their ids in the order of commits", async () => {
  const note = (action) => async (tx: Writer) =>
    tx.defer(insertAuditEntry, rowOf(audit, { action }));
  const end = await openWrite(one, A, note("began first"));
  await other.write(note("ended first"), B);
  await end();
  expect(await psql(url, "select action from audit order by id")).toBe(
    "ended first\nbegan first\n",
  );
});

test("a statement that fails takes nothing from the writes that share its commit", async () => {
  const twice = (tx: Writer) =>
    grow(tx).then(() => tx.run(insertGroup, rowOf(groups, { name: "a" })));
  const outcomes = await Promise.allSettled([one.write(grow), one.write(twice), one.write(grow)]);
  expect(outcomes).toMatchObject([{ value: 1 }, { reason: { code: "23505" } }, { value: 2 }]);
});

test("a deferred statement that fails leaves its write unanswered and undone", async () => {
  const write = one.write(async (tx) => {
    await grow(tx);
    tx.defer(
      new BulkInsert(groups, Object.keys(getTableColumns(groups))),
      rowOf(groups, { name: "a" }),
    );
  });
  await expect(write).rejects.toMatchObject({ code: "23505" });
  expect(await other.write(grow)).toBe(1);
});

test("a value that PostgreSQL cannot take fails only its own read", async () => {
  const reads = [{ search: "\0" }, { limit: 1.5 }, {}].map((given) =>
    one.read((tx) => selectGroups(tx, { limit: 9, ...given })),
  );
  expect(await Promise.allSettled(reads)).toMatchObject([
    { status: "rejected" },
    { status: "rejected" },
    { value: [{ name: "a" }, { name: "b" }] },
  ]);
});

test.each([1, 3, 4, 21, 64, 151])("%i deferred rows all go in, in order", async (count) => {
  const actions = Array.from({ length: count }, (_, index) => `${index}\n`);
  await one.write(async (tx) => {
    for (const action of actions) tx.defer(insertAuditEntry, rowOf(audit, { action }));
  });
  expect(await psql(url, "select string_agg(action, '' order by id) from audit")).toBe(
    `${actions.join("")}\n`,
  );
});

test("point queries that share a statement each get their own row", async () => {
  // Whatever has a meaning in the text of a PostgreSQL array.
  const keys = ["NULL", "", " a ", 'b"', "c\\", "{d,e}", "$1", "é😀"];
  const row = { line: 1, text: null, bytes: Buffer.from([0, 255]), blob_hash: null };
  const rows = keys.map((key, index) => ({ ...row, key, epoch: index + 1, meta: key }));
  await one.write((tx) => tx.runEach(insertRecord, rows));
  const asked = ["absent", ...keys, "NULL", "a"];
  const expected = asked.map((meta) =>
    keys.includes(meta) ? { meta, body: row.bytes } : undefined,
  );
  const { whole } = lookUps[1]!;
  const paramsOf = (key: string) => [key, 2, 9, 1, Number.MAX_SAFE_INTEGER];
  expect(await one.read((tx) => tx.oneEach(whole, asked.map(paramsOf)))).toEqual(expected);

  const reads = [...asked, "\0"].map((key) => one.read((tx) => tx.one(whole, paramsOf(key))));
  expect(await Promise.allSettled(reads)).toEqual([
    ...expected.map((value) => ({ status: "fulfilled", value })),
    { status: "rejected", reason: expect.objectContaining({ code: "invalid_request" }) },
  ]);

  const above = keys.slice(0, 3).map((key) => ({ line: 1, key, epoch: 1 }));
  expect(await one.write((tx) => tx.oneEach(selectRecordAbove, above))).toEqual([
    undefined,
    { epoch: 2 },
    { epoch: 3 },
  ]);
});

test("a lock goes to the server that has waited for it", async () => {
  const first = await one.peers!.lock("job");
  expect(await other.peers!.tryLock("job")).toBeUndefined();
  const second = other.peers!.lock("job");
  await untilOneWaits();
  first.release();
  expect(await one.peers!.tryLock("job")).toBeUndefined();
  (await second).release();
  (await one.peers!.lock("job")).release();
});

test("a server that was cut off cannot confirm the lock that it held", async () => {
  const lock = await one.peers!.lock("job");
  await one.write((tx) => lock.confirm(tx));
  await psql(url, `select pg_terminate_backend(pid, 5000) ${SESSIONS} and pid <> pg_backend_pid()`);
  await expect.poll(() => one.write(grow), { timeout: 10_000 }).toBeGreaterThan(0);
  await expect(one.write((tx) => lock.confirm(tx))).rejects.toMatchObject({ code: "unavailable" });
  // An unhandled rejection here would fail the run, as it would end a server.
  lock.release();
});

test("a lock's next holder waits for a write that has confirmed it", async () => {
  const lock = await one.peers!.lock("job");
  const end = await openWrite(one, A, (tx) => lock.confirm(tx));
  lock.release();
  const next = other.peers!.lock("job");
  await untilOneWaits();
  await end();
  (await next).release();
});

test("topics reach the other server, however many there are", async () => {
  const heard: string[] = [];
  const echoed: string[] = [];
  other.peers!.listen((topic) => heard.push(topic));
  one.peers!.listen((topic) => echoed.push(topic));
  const topics = Array.from({ length: 1000 }, (_, index) => `${index}`.padStart(26, "0"));
  for (const topic of topics) one.peers!.tell(topic);
  await expect.poll(() => heard, { timeout: 10_000 }).toEqual(topics);
  expect(echoed).toEqual([]);
});

test("a server counts the others, or those that have declared a trait", async () => {
  const counts = () => Promise.all([one.peers!.count(), one.peers!.count("odd")]);
  expect(await counts()).toEqual([1, 0]);
  await other.peers!.declare("odd");
  expect(await counts()).toEqual([1, 1]);
});
