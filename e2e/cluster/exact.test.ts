// Many callers at once, half of them on each server.
import { afterAll, expect, test } from "vitest";
import { type Client, listAll, ok } from "@/e2e/support/client";
import { startPair } from "@/e2e/support/cluster";
import { download } from "@/e2e/support/content";
import { createGroup, createPrimitive, snapshot } from "@/e2e/support/fixtures";
import { QueueClient } from "@/e2e/support/queue";
import { createDatabase, ENDLESS } from "@/e2e/support/sql";

const [{ api: a }, { api: b }] = await startPair(afterAll);
const CALLERS = 8;

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);
const sorted = (numbers: number[]) => numbers.toSorted((left, right) => left - right);

/** Each caller makes `rounds` calls in a row. Every call gets a number of its own, from 1. */
async function race<T>(rounds: number, call: (api: Client, number: number) => Promise<T>) {
  const results: T[] = [];
  let calls = 0;
  await Promise.all(
    upTo(CALLERS).map(async (caller) => {
      for (const _ of upTo(rounds)) results.push(await call(caller % 2 ? a : b, ++calls));
    }),
  );
  return results;
}

test("increments", async () => {
  const { path } = await createPrimitive(a, "kv");
  const entries = await race(50, (api) => ok(api.post(`${path}/incr`, { key: "n" })));
  expect(sorted(entries.map(({ value }) => value))).toEqual(upTo(400));
  expect(new Set(entries.map(({ version }) => version)).size).toBe(400);
});

test("a lock has one holder", async () => {
  const { path } = await createPrimitive(a, "kv");
  await ok(a.put(`${path}/keys/n`, { value: 0 }));
  await race(5, async (api) => {
    const take = () => api.put(`${path}/keys/lock`, { value: 1, if_version: 0 });
    let lock = await take();
    while (lock.status === 412) lock = await take();
    const { version } = await ok(lock);
    const { value } = await ok(api.get(`${path}/keys/n`));
    await ok(api.put(`${path}/keys/n`, { value: value + 1 }));
    await ok(api.delete(`${path}/keys/lock?if_version=${version}`));
  });
  expect((await ok(b.get(`${path}/keys/n`))).value).toBe(40);
});

test("each job is leased once, and either server takes its receipt", async () => {
  const primitive = await createPrimitive(a, "queue");
  const on = (api: Client) => new QueueClient(api, primitive);
  await race(30, (api, body) => on(api).send({ body }));
  const jobs = await race(30, async (api) => {
    const [job] = await on(api).receive({ lease: "1h" });
    await on(api === a ? b : a).report("ack", [job]);
    return job;
  });
  expect(sorted(jobs.map(({ body }) => body))).toEqual(upTo(240));
  expect(await on(a).jobs()).toEqual([]);
});

test("SQL updates, each seen at once through the other server", async () => {
  const db = await createDatabase(a, "CREATE TABLE t (n); INSERT INTO t VALUES (0)");
  const values = await race(30, async (api) => {
    const value = await db.through(api).value("UPDATE t SET n = n + 1 RETURNING n");
    const seen = await db.through(api === a ? b : a).value("SELECT n FROM t");
    expect(seen).toBeGreaterThanOrEqual(value);
    return value;
  });
  expect(sorted(values)).toEqual(upTo(240));
});

test("a slow SQL update on a cold server gets its turn among quick ones", async () => {
  const db = await createDatabase(
    a,
    `CREATE TABLE t (n); INSERT INTO t VALUES (0);
     CREATE TABLE ballast AS ${ENDLESS} SELECT randomblob(4000) FROM n LIMIT 2000`,
  );
  let [isDone, quick] = [false, 0];
  const hammer = async () => {
    for (; !isDone; quick++) await db.rows("UPDATE t SET n = n + 1");
  };
  const slow = `UPDATE t SET n = n + (${ENDLESS} SELECT count(*) FROM (SELECT i FROM n LIMIT 1000000))`;
  const updating = db
    .through(b)
    .rows(slow)
    .finally(() => {
      isDone = true;
    });
  await Promise.all([updating, hammer(), hammer()]);
  expect(await db.value("SELECT n FROM t")).toBe(1_000_000 + quick);
});

test("appends to one file", async () => {
  const { path } = await createPrimitive(a, "fs");
  await race(15, (api, line) => ok(api.post(`${path}/append`, { path: "log", text: `${line}\n` })));
  const lines = (await download(b, `${path}/files/log`)).toString().trim().split("\n");
  expect(sorted(lines.map(Number))).toEqual(upTo(120));
});

test("calls that share an Idempotency-Key take effect once", async () => {
  const { path } = await createPrimitive(a, "kv");
  const incr = (api: Client, number: number) =>
    api.post(`${path}/incr`, { key: "n" }, { "idempotency-key": `${number >> 3}` });
  const statuses = (await race(10, (api, n) => incr(api, n - 1))).map(({ status }) => status);
  expect(statuses.filter((status) => status !== 200 && status !== 409)).toEqual([]);
  expect((await ok(b.get(`${path}/keys/n`))).value).toBe(10);
});

test("a group's cap is never passed", async () => {
  const group = await createGroup(a, { max_bytes: 100_000 });
  const stores = [await createPrimitive(a, "kv", group), await createPrimitive(b, "kv", group)];
  const answers = await race(5, (api, key) =>
    api.put(`${stores[key % 2]!.path}/keys/${key}`, { value: "x".repeat(9500) }),
  );
  const statuses = sorted(answers.map(({ status }) => status));
  expect(statuses).toEqual([...Array(10).fill(200), ...Array(30).fill(429)]);
});

test("a snapshot never changes once it is taken", async () => {
  const store = await createPrimitive(a, "kv");
  const read = (api: Client, id: string) => listAll(api, `${store.path}/keys?snapshot=${id}`);
  const taken = await race(15, async (api, number) => {
    await ok(api.post(`${store.path}/incr`, { key: `${number % 3}` }));
    const id = await snapshot(api, store);
    return { id, keys: await read(api, id) };
  });
  for (const { id, keys } of taken) expect(await read(b, id)).toEqual(keys);
});
