import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { type Body, listAll, ok } from "@/e2e/support/client";
import { beginUpload, tempFilesOf } from "@/e2e/support/content";
import { drivers } from "@/e2e/support/drivers";
import {
  createGroup,
  createKey,
  createPrimitive,
  fork,
  type Primitive,
  snapshot,
  uniqueName,
} from "@/e2e/support/fixtures";
import { ROOT } from "@/e2e/support/server";
import {
  expectError,
  expectUnchanged,
  ownServer,
  PATIENTLY,
  useServer,
} from "@/e2e/support/vitest";
import { takesIdempotencyKey } from "@/lib/api/idempotency";
import { filesUnder } from "@/scripts/project.mjs";

const { api } = await useServer();
const keyed = (key = uniqueName("once")) => ({ "idempotency-key": key });

type Prepare = (primitive: Primitive) => Promise<Body | undefined>;

const leased: Prepare = async ({ path }) => ({
  receipts: [(await ok(api.post(`${path}/queues/a/receive`))).data[0].receipt],
});
const forkWithChange: Prepare = async (source) => {
  const copy = await fork(api, source);
  await ok(drivers.find(({ type }) => type === source.type)!.write(api, copy.path, "b", "b"));
  return { fork: copy.id };
};
const emptied: Prepare = async ({ path, type }) => {
  const { bytes } = await api.get(`${path}/export`);
  await ok(drivers.find((driver) => driver.type === type)!.remove(api, path, "a"));
  return bytes;
};
const items = ["b", "c"].map((key) => ({ key, value: 1 }));
const insert = { sql: "INSERT INTO a VALUES (1) RETURNING rowid" };

/** Each call is made on a primitive that holds one item, "a". Every path parameter is "a" too. */
const CALLS: [route: string, type: string, body: Body | Prepare][] = [
  ["P/incr", "kv", { key: "n" }],
  ["P/mset", "kv", { items }],
  ["P/mset", "kv", { items, atomic: false }],
  ["P/mdelete", "kv", { keys: ["a"] }],
  ["P/expire", "kv", { key: "a", ttl: "1h" }],
  ["P/append", "fs", { path: "a", text: "b" }],
  ["P/edit", "fs", { path: "a", old: "a", new: "aa" }],
  ["P/mkdir", "fs", { path: "dir" }],
  ["P/copy", "fs", { from: "a", to: "b" }],
  ["P/move", "fs", { from: "a", to: "b" }],
  ["P/queues/[queue]/send", "queue", { jobs: [{ body: 1 }] }],
  ["P/queues/[queue]/receive", "queue", {}],
  ["P/queues/[queue]/ack", "queue", leased],
  ["P/queues/[queue]/nack", "queue", leased],
  [
    "P/queues/[queue]/extend",
    "queue",
    async (queue) => ({ ...((await leased(queue)) as object), lease: "1h" }),
  ],
  ["P/queues/[queue]/redrive", "queue", {}],
  [
    "P/queues/[queue]/redrive",
    "queue",
    async (queue) => {
      await ok(
        api.post(`${queue.path}/queues/a/send`, {
          jobs: [{ body: 1, priority: 9, max_attempts: 1 }],
        }),
      );
      await ok(api.post(`${queue.path}/queues/a/nack`, await leased(queue)));
      return {};
    },
  ],
  ["P/memories", "memory", { memories: [{ text: "b", thread: "t" }] }],
  ["P/forget", "memory", { filter: { tags: ["a"] } }],
  [
    "P/forget",
    "memory",
    async ({ path }) => ({ ids: [(await listAll(api, `${path}/memories`))[0].id] }),
  ],
  ["P/query", "db", insert],
  ["P/query", "db", { sql: "SELECT 1" }],
  ["P/batch", "db", { statements: [insert] }],
  ["P/exec", "db", insert],
  ["P/branches", "db", { name: "a" }],
  [
    "P/branches/[name]/promote",
    "db",
    async ({ path }) => void (await ok(api.post(`${path}/branches`, { name: "a" }))),
  ],
  ["P/merge", "kv", forkWithChange],
  ["P/merge", "db", forkWithChange],
  ["P/import", "kv", emptied],
  ["P/import", "db", emptied],
  ["P/snapshots", "kv", { name: "a" }],
  ["P/fork", "kv", { name: "a" }],
  ["P/restore", "kv", async (store) => ({ snapshot: await snapshot(api, store) })],
  [
    "P/restore/undo",
    "kv",
    async (store) =>
      void (await ok(api.post(`${store.path}/restore`, { snapshot: await snapshot(api, store) }))),
  ],
  ["G/checkpoints", "kv", {}],
  [
    "G/restore",
    "kv",
    async ({ group }) => ({
      checkpoint: (await ok(api.post(`/v1/groups/${group}/checkpoints`))).id,
    }),
  ],
  ["G/fork", "kv", async () => ({ name: uniqueName("group") })],
  ["/v1/primitives", "kv", async ({ group }) => ({ group, type: "kv", name: "a" })],
  [
    "/v1/transactions",
    "kv",
    async ({ id }) => ({ operations: [{ primitive: id, op: "kv.incr", key: "n" }] }),
  ],
];

/** Without the ids, times and receipts that differ between two runs. */
function comparable(text: string) {
  return text
    .replace(/"(receipt|ok)":\[?"[^"]+"/g, "$1")
    .replace(/[0-9a-z]{26}|group-\w+|\b\d{13}\b/g, "*");
}

test("every route that takes the header is tried here", async () => {
  const routes: string[] = [];
  for (const file of filesUnder("app/v1").filter((path) => basename(path) === "route.ts")) {
    const { POST } = await import(join(ROOT, file));
    if (!POST || !takesIdempotencyKey(POST.definition, "POST")) continue;
    routes.push(
      file
        .slice("app".length, -"/route.ts".length)
        .replace("/v1/primitives/[id]", "P")
        .replace("/v1/groups/[name]", "G"),
    );
  }
  expect(new Set(CALLS.map(([route]) => route))).toEqual(new Set(routes));
});

test.each(CALLS)(
  "%s on %s answers as usual, and its repeats change nothing",
  async (route, type, given) => {
    const { write } = drivers.find((driver) => driver.type === type)!;
    async function prepared() {
      const primitive = await createPrimitive(api, type, await createGroup(api), "it");
      await ok(write(api, primitive.path, "a", "a"));
      await snapshot(api, primitive, "start");
      const path = route
        .replace(/\[\w+\]/, "a")
        .replace(/^P/, primitive.path)
        .replace(/^G/, `/v1/groups/${primitive.group}`);
      const body = typeof given === "function" ? await (given as Prepare)(primitive) : given;
      const actions = async () =>
        (await listAll(api, `/v1/audit?group=${primitive.group}`)).map(({ action }) => action);
      return { primitive, path, body, actions };
    }
    const [plain, { primitive, path, body, actions }] = [await prepared(), await prepared()];
    const usual = await api.post(plain.path, plain.body);
    await ok(usual);

    const headers = keyed();
    const [first, ...others] = await Promise.all(
      [1, 2, 3].map(() => api.post(path, body, headers)),
    );
    expect([first!.status, comparable(first!.text)]).toEqual([
      usual.status,
      comparable(usual.text),
    ]);
    expect(await actions()).toEqual(await plain.actions());
    await expectUnchanged(
      async () => [await ok(api.get(`${primitive.path}/diff?from=start`)), await actions()],
      async () => others.push(await api.post(path, body, headers)),
    );
    for (const { status, text } of others)
      expect([status, text]).toEqual([first!.status, first!.text]);
    expect(others.at(-1)!.headers["idempotent-replayed"]).toBe("true");
  },
);

test("another path, body, upload or snapshot is a conflict, and another API key starts afresh", async () => {
  const [store, other] = [await createPrimitive(api, "kv"), await createPrimitive(api, "kv")];
  const headers = keyed();
  await ok(api.post(`${store.path}/incr`, { key: "n" }, headers));
  await ok(api.post(`${store.path}/incr`, '{ "key": "n" }', headers));
  await expectError(
    api.post(`${store.path}/incr`, { key: "m" }, headers),
    "409 conflict",
    "Idempotency-Key",
  );
  await expectError(api.post(`${other.path}/incr`, { key: "n" }, headers), "409 conflict");
  const agent = (await createKey(api, { group: "default" })).api;
  expect(await ok(agent.post(`${store.path}/incr`, { key: "n" }, headers))).toMatchObject({
    value: 2,
  });

  const upload = keyed();
  await ok(api.post(`${other.path}/import`, (await api.get(`${store.path}/export`)).bytes, upload));
  await expectError(
    api.post(`${other.path}/import`, "other", upload),
    "409 conflict",
    "Idempotency-Key",
  );

  const db = await createPrimitive(api, "db");
  const query = keyed();
  await ok(api.post(`${db.path}/query`, { sql: "SELECT 1" }, query));
  const past = { sql: "SELECT 1", snapshot: await snapshot(api, db) };
  await expectError(api.post(`${db.path}/query`, past, query), "409 conflict");
  await expectError(
    api.post(`${store.path}/incr`, { key: "n" }, keyed("k".repeat(256))),
    "400 invalid_request",
  );
});

test("a failure is not remembered, and a repeat passes the access checks", async () => {
  const store = await createPrimitive(api, "kv");
  const key = await createKey(api, { group: "default" });
  const operations = [{ primitive: store.id, op: "kv.incr", key: "n" }];
  const calls = [
    () => key.api.post(`${store.path}/incr`, { key: "n" }, keyed("route")),
    () => key.api.post("/v1/transactions", { operations }, keyed("transaction")),
  ];
  await ok(api.put(`${store.path}/keys/n`, { value: "text" }));
  for (const call of calls) await expectError(call(), "400 invalid_request");
  await ok(api.delete(`${store.path}/keys/n`));
  for (const call of calls) await ok(call());
  await ok(api.post(`${store.path}/pause`));
  for (const call of calls) await expectError(call(), "423 paused");
  await ok(api.patch(`/v1/api-keys/${key.id}`, { tools: [] }));
  for (const call of calls) await expectError(call(), "403 forbidden");
});

test("an upload that is given up while it waits does not block its key", async () => {
  const server = await ownServer().start();
  const { api } = server;
  const { path } = await createPrimitive(api, "kv");
  const { bytes: file } = await api.get(`${path}/export`);
  await expect.poll(() => tempFilesOf(server), PATIENTLY).toEqual([]);
  const begin = () => beginUpload(api, `${path}/import`, keyed("slow"), "POST");
  const first = begin();
  await expect.poll(() => tempFilesOf(server), PATIENTLY).toHaveLength(1);
  const impatient = begin();
  await ok(api.get(path));
  impatient.body.destroy();
  await ok(api.get(path));
  first.body.end(file);
  expect(await first.status).toBe(200);
  await ok(api.post(`${path}/import`, file, keyed("slow")));
  for (const { stderr } of server.members) expect(stderr).not.toContain("request failed");
});

test("calls that a kill cut off are applied exactly once when they are sent again", async () => {
  const server = await ownServer().start();
  const [store, db] = [
    await createPrimitive(server.api, "kv"),
    await createPrimitive(server.api, "db"),
  ];
  await ok(server.api.post(`${db.path}/exec`, { sql: "CREATE TABLE a (n)" }));
  const send = (index: number) =>
    index % 2
      ? server.api.post(`${store.path}/incr`, { key: "n" }, keyed(`${index}`))
      : server.api.post(`${db.path}/query`, insert, keyed(`${index}`));
  const indexes = Array.from({ length: 200 }, (_, index) => index);
  const attempts = indexes.map((index) => send(index).catch(() => undefined));
  await attempts[20];
  await server.restart("SIGKILL");
  for (const [index, first] of (await Promise.all(attempts)).entries()) {
    const again = await ok(send(index));
    // A proxy answers for a server that has gone.
    if (first && first.status !== 502) expect(again).toEqual(first.body);
  }
  expect(await ok(server.api.get(`${store.path}/keys/n`))).toMatchObject({ value: 100 });
  expect(
    await ok(server.api.post(`${db.path}/query`, { sql: "SELECT count(*) FROM a" })),
  ).toMatchObject({ rows: [[100]] });
});
