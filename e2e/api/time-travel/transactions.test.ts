import { describe, expect, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { drivers } from "@/e2e/support/drivers";
import { createGroup, createKey, createPrimitive } from "@/e2e/support/fixtures";
import { expectError, expectUnchanged, useServer } from "@/e2e/support/vitest";
import { TOOLS } from "@/lib/core/tools";
import { OPERATION_NAMES } from "@/lib/types/transaction-schema";

const { api } = await useServer();
const run = (operations: object[], caller = api) => caller.post("/v1/transactions", { operations });

const NEEDS: Record<string, string> = {
  "kv.check": "kv_get",
  "kv.set": "kv_set",
  "kv.delete": "kv_delete",
  "kv.incr": "kv_set",
  "queue.send": "queue_send",
  "queue.ack": "queue_receive",
  "fs.write": "fs_write",
  "fs.delete": "fs_delete",
  "memory.remember": "memory_remember",
};

/** A group with a leased job, and one operation of each kind that would succeed in it. */
async function workplace() {
  const group = await createGroup(api);
  const ids: Record<string, string> = {};
  const path = (type: string) => `/v1/primitives/${ids[type]}`;
  const used = drivers.filter(({ type }) => ["kv", "queue", "fs", "memory"].includes(type));
  for (const { type, write } of used) {
    ids[type] = (await createPrimitive(api, type, group)).id;
    await ok(write(api, path(type), "old", "old"));
  }
  const [{ receipt }] = (await ok(api.post(`${path("queue")}/queues/old/receive`, { lease: "1h" })))
    .data;
  const operations = [
    { op: "kv.check", key: "old", if_version: 1 },
    { op: "kv.set", key: "a", value: "new" },
    { op: "kv.delete", key: "old" },
    { op: "kv.incr", key: "n", by: 2 },
    { op: "queue.send", queue: "a", jobs: [{ body: "new" }] },
    { op: "queue.ack", queue: "old", receipts: [receipt] },
    { op: "fs.write", path: "a", text: "new" },
    { op: "fs.delete", path: "old" },
    { op: "memory.remember", memories: [{ text: "new", tags: ["a"] }] },
  ].map((fields) => ({ primitive: ids[fields.op.split(".")[0]!]!, ...fields }));
  const state = async () =>
    Object.fromEntries(
      await Promise.all(used.map(async ({ type, read }) => [type, await read(api, path(type))])),
    );
  return { group, ids, path, operations, state, receipt };
}

test("every operation is applied and audited, and answers as its route does", async () => {
  const { group, operations, state, receipt } = await workplace();
  expect(operations.map(({ op }) => op)).toEqual(OPERATION_NAMES);
  expect((await ok(run(operations), 200)).data).toMatchObject([
    { key: "old", version: 1 },
    { key: "a", value: "new", version: 2 },
    { deleted: true },
    { value: 2 },
    { data: [{ state: "ready" }] },
    { ok: [receipt], stale: [] },
    { path: "a", size: 3 },
    { deleted: 1 },
    { data: [{ text: "new" }] },
  ]);
  expect(await state()).toEqual({
    kv: { a: "new", n: 2 },
    queue: { a: "new" },
    fs: { a: "new" },
    memory: { old: "old", a: "new" },
  });
  const { data } = await ok(api.get(`/v1/audit?group=${group}&limit=8`));
  expect(data.map(({ action }: { action: string }) => action).reverse()).toEqual(
    OPERATION_NAMES.slice(1),
  );
});

test.each([
  ["a failed check", "412 precondition_failed", { op: "kv.check", key: "a", if_version: 0 }],
  ["a stale receipt", "412 precondition_failed", { op: "queue.ack", queue: "old" }],
  [
    "a file's version",
    "412 precondition_failed",
    { op: "fs.write", path: "a", text: "", if_version: 9 },
  ],
  ["a conflict", "409 conflict", { op: "fs.write", path: "a/b", text: "" }],
  ["a cap", "429 quota_exceeded", { op: "fs.write", path: "big", text: "x".repeat(100_000) }],
  ["a text as a number", "400 invalid_request", { op: "kv.incr", key: "a" }],
  ["an unknown field", "400 invalid_request", { op: "kv.set", key: "a", value: 1, ifVersion: 1 }],
  ["an unknown op", "400 invalid_request", { op: "kv.get", key: "a" }],
])("%s changes nothing, and names its operation", async (_name, error, last) => {
  const { group, ids, operations, state, receipt } = await workplace();
  await ok(api.patch(`/v1/groups/${group}`, { max_bytes: 10_000 }));
  const receipts = last.op === "queue.ack" ? [receipt] : undefined;
  const failing = { ...last, receipts, primitive: ids[last.op.split(".")[0]!] };
  await expectUnchanged(
    async () => [
      await state(),
      await ok(api.get(`/v1/groups/${group}`)),
      await listAll(api, `/v1/audit?group=${group}`),
    ],
    () => expectError(run([...operations, failing]), error, "operations[9]"),
  );
  await ok(run(operations));
});

describe.each(OPERATION_NAMES)("%s", (op) => {
  test("needs its primitive in reach, of its type and not paused, and its own tool", async () => {
    const { group, operations, state } = await workplace();
    const operation = operations.find((each) => each.op === op)!;
    const holder = async (fields: object) => (await createKey(api, { group, ...fields })).api;
    const path = `/v1/primitives/${operation.primitive}`;
    await expectUnchanged(state, async () => {
      await expectError(
        run([operation], await holder({ group: "default" })),
        "404 not_found",
        "operations[0]",
      );
      const lacking = await holder({ tools: TOOLS.filter((tool) => tool !== NEEDS[op]) });
      await expectError(run([operation], lacking), "403 forbidden", NEEDS[op]);
      const vault = await createPrimitive(api, "vault", group);
      await expectError(run([{ ...operation, primitive: vault.id }]), "400 wrong_type");
      await ok(api.post(`${path}/pause`));
      await expectError(run([operation]), "423 paused");
      await ok(api.post(`${path}/resume`));
    });
    await ok(run([operation], await holder({ tools: [NEEDS[op]] })));
  });
});

test("it takes 1 to 100 operations of one group", async () => {
  const [here, there] = [
    await createPrimitive(api, "kv"),
    await createPrimitive(api, "kv", await createGroup(api)),
  ];
  const count = { primitive: here.id, op: "kv.incr", key: "n" };
  await expectError(run([]), "400 invalid_request", "operations");
  await expectError(run(Array(101).fill(count)), "400 invalid_request", "operations");
  await expectError(
    run([count, { ...count, primitive: there.id }]),
    "400 invalid_request",
    "same group",
  );
  expect((await ok(run(Array(100).fill(count)))).data.at(-1)).toMatchObject({ value: 100 });
});

test("users' JSON keeps its digits and its order", async () => {
  const { ids } = await workplace();
  const json = '{"2":12345678901234567890,"1":1.0}';
  const { text } = await api.post(
    "/v1/transactions",
    `{"operations":[
      {"primitive":"${ids.kv}","op":"kv.set","key":"a","value":${json}},
      {"primitive":"${ids.kv}","op":"kv.incr","key":"n","by":9007199254740993},
      {"primitive":"${ids.queue}","op":"queue.send","queue":"a","jobs":[{"body":${json}}]},
      {"primitive":"${ids.memory}","op":"memory.remember","memories":[{"text":"a","metadata":${json}}]}]}`,
  );
  expect(text.split(json), text).toHaveLength(4);
  expect(text).toContain("9007199254740993");
});

test("of workers that race to finish a job, exactly one writes its result", async () => {
  const { operations, state } = await workplace();
  const finish = operations.filter(({ op }) => op === "kv.incr" || op === "queue.ack");
  const answers = await Promise.all(Array.from({ length: 8 }, () => run(finish)));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(7).fill(412)]);
  expect((await state()).kv.n).toBe(2);
});
