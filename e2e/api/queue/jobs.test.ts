import { expect, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { createGroup, createKey, createPrimitive, fork, snapshot } from "@/e2e/support/fixtures";
import { QueueClient } from "@/e2e/support/queue";
import { expectError, expectUnchanged, PATIENTLY, ULID, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();
const MIB = 1024 * 1024;
const bodies = (jobs: any[]) => jobs.map(({ body }) => body);
const receipts = (jobs: any[]) => jobs.map(({ receipt }) => receipt);

async function newQueue(group?: string) {
  const primitive = await createPrimitive(api, "queue", group);
  return { primitive, queue: new QueueClient(api, primitive) };
}

test("a job is sent, leased and acked", async () => {
  const { primitive, queue } = await newQueue();
  const [sent] = await queue.send({ body: { to: "ada" } });
  expect(sent).toEqual({
    id: expect.stringMatching(ULID),
    queue: "work",
    body: { to: "ada" },
    state: "ready",
    priority: 0,
    attempts: 0,
    max_attempts: 5,
    available_at: sent.created_at,
    created_at: expect.any(Number),
    last_error: null,
  });
  const [{ receipt, ...leased }] = await queue.receive({ lease: "1h" });
  expect(leased).toMatchObject({ ...sent, state: "leased", attempts: 1 });
  expect(leased.lease_expires_at).toBeGreaterThanOrEqual(sent.created_at + 3_600_000);
  expect(await queue.jobs()).toEqual([leased]);
  expect(await ok(api.get(`${queue.path}/jobs/${sent.id}`))).toEqual(leased);
  expect(await queue.receive()).toEqual([]);

  const twice = [{ receipt }, { receipt }, { receipt: "nonsense" }];
  expect(await queue.report("ack", twice)).toEqual({ ok: [receipt], stale: ["nonsense"] });
  expect(await queue.report("ack", [{ receipt }])).toEqual({ ok: [], stale: [receipt] });
  await expectError(api.get(`${queue.path}/jobs/${sent.id}`), "404 not_found");
  expect(await queue.counts()).toEqual({ name: "work", delayed: 0, ready: 0, leased: 0, dead: 0 });
  expect(await ok(api.get(`${primitive.path}/stats`))).toMatchObject({ items: 0, size_bytes: 0 });
});

test("bodies come back exactly, up to 1 MiB", async () => {
  const { queue } = await newQueue();
  const exact = '{"2":12345678901234567890.10,"1":null,"body":"\\u0000😀"}';
  for (const body of [exact, "null", `"${"é".repeat(MIB / 2 - 1)}"`]) {
    await ok(queue.post("send", `{"jobs":[{"body":${body}}]}`));
    expect((await queue.post("receive")).text.includes(`"body":${body},`)).toBe(true);
  }
  expect(bodies(await queue.jobs("max_body_bytes=4"))).toEqual([undefined, null, undefined]);
  const jobs = [{ body: 1 }, { body: "é".repeat(MIB / 2) }];
  await expectError(queue.post("send", { jobs }), "413 payload_too_large", /^jobs\[1\]: body/);
});

test("higher priorities go first, then the oldest, and delayed jobs wait", async () => {
  const { primitive, queue } = await newQueue();
  await queue.send({ body: "low", priority: -1 }, { body: "a" }, { body: "later", delay: "1h" });
  await queue.send({ body: "b" }, { body: "high", priority: 7 });
  expect((await ok(api.get(`${primitive.path}/stats`))).items).toBe(5);
  expect(bodies(await queue.jobs("limit=2"))).toEqual(["low", "a", "later", "b", "high"]);
  expect(bodies(await queue.jobs("state=ready&limit=3"))).toEqual(["high", "a", "b", "low"]);
  expect(bodies(await queue.receive({ max: 100 }))).toEqual(["high", "a", "b", "low"]);
  const counts = { name: "work", delayed: 1, ready: 0, leased: 4, dead: 0 };
  expect([await queue.counts(), await ok(api.get(queue.path))]).toEqual([counts, counts]);
});

test("an expired lease is ready at once, and its receipt is good until the next delivery", async () => {
  const { queue } = await newQueue();
  await queue.send({ body: 1 }, { body: 2 });
  const first = await queue.receive({ max: 2, lease: "50ms" });
  await expect.poll(() => queue.counts(), PATIENTLY).toMatchObject({ ready: 2, leased: 0 });
  expect(await queue.receive()).toMatchObject([{ body: 1, attempts: 2 }]);
  const [stale, good] = receipts(first);
  expect(await queue.report("extend", first, { lease: "1h" })).toEqual({
    ok: [good],
    stale: [stale],
  });
  expect(await queue.counts()).toMatchObject({ ready: 0, leased: 2 });
});

test("a job that runs out of attempts is dead until it is redriven", async () => {
  const { primitive, queue } = await newQueue();
  const [nacked] = await queue.send({ body: 1, max_attempts: 2 }, { body: 2, max_attempts: 1 });
  await queue.report("nack", await queue.receive(), { delay: 0, error: "first" });
  await queue.report("nack", await queue.receive(), { error: "second" });
  const expired = await queue.receive({ lease: "1ms" });
  await expect
    .poll(() => queue.jobs("state=dead"), PATIENTLY)
    .toMatchObject([
      { body: 1, state: "dead", attempts: 2, last_error: "second" },
      { body: 2, state: "dead", attempts: 1, last_error: "the lease ran out" },
    ]);
  expect((await queue.report("ack", expired)).ok).toEqual([]);
  expect((await ok(api.get(`${primitive.path}/stats`))).items).toBe(0);

  expect(await ok(queue.post("redrive", { ids: [nacked.id, "none"] }))).toEqual({ redriven: 1 });
  expect(await ok(queue.post("redrive"))).toEqual({ redriven: 1 });
  expect(await queue.receive({ max: 5 })).toMatchObject([{ attempts: 1 }, { attempts: 1 }]);
});

test("a nack with no delay backs off, doubling each time", async () => {
  const { queue } = await newQueue();
  await queue.send({ body: 1, max_attempts: 20 });
  for (let attempt = 1; attempt < 10; attempt++) {
    await queue.report("nack", await queue.receive(), { delay: 0 });
  }
  const before = Date.now();
  await queue.report("nack", await queue.receive());
  const [{ available_at }] = await queue.jobs("state=delayed");
  expect(available_at - 512_000).toBeGreaterThanOrEqual(before);
  expect(available_at - 512_000).toBeLessThanOrEqual(Date.now());
});

test("a dedup key holds until its job is acked or dead, and shows a mere sender nothing", async () => {
  const { primitive, queue } = await newQueue();
  const job = { body: "secret", dedup_key: "order\u0000 7", max_attempts: 1 };
  const [first, repeat] = await queue.send(job, { ...job, body: "other" });
  expect(repeat).toEqual({ ...first, deduplicated: true });
  const leased = await queue.receive();

  const sender = await createKey(api, { group: "default", tools: ["queue_send"] });
  const [hidden] = await new QueueClient(sender.api, primitive).send({ ...job, body: "guess" });
  expect(hidden).toMatchObject({ id: first.id, state: "leased" });
  expect(JSON.stringify(hidden)).not.toMatch(/secret|receipt/);
  expect((await new QueueClient(api, primitive, "other").send(job))[0].id).not.toBe(first.id);

  await queue.report("nack", leased);
  const [second] = await queue.send(job);
  await queue.report("ack", await queue.receive());
  const [third] = await queue.send(job);
  expect(new Set([first.id, second.id, third.id]).size).toBe(3);
});

test("a fork and a restore release leases, even of a last attempt, and void receipts", async () => {
  const { primitive, queue } = await newQueue();
  await queue.send({ body: "a", max_attempts: 1 }, { body: "b" }, { body: "c" });
  const leased = await queue.receive({ max: 2, lease: "1h" });
  const saved = await snapshot(api, primitive);
  const copy = new QueueClient(api, await fork(api, primitive));
  expect((await queue.report("extend", leased, { lease: "1h" })).stale).toEqual([]);
  await ok(api.post(`${primitive.path}/restore`, { snapshot: saved }));

  for (const released of [copy, queue]) {
    expect(await released.counts()).toMatchObject({ ready: 3, leased: 0, dead: 0 });
    expect(await released.report("ack", leased)).toEqual({ ok: [], stale: receipts(leased) });
    expect(bodies(await released.receive({ max: 3 }))).toEqual(["a", "b", "c"]);
  }
});

test("queues are listed by name, and are redriven and purged whatever their size", async () => {
  const { primitive, queue } = await newQueue();
  const neighbour = new QueueClient(api, primitive, "work.b");
  const [kept, doomed] = await neighbour.send({ body: 1 }, { body: 2 });
  for (let batch = 0; batch < 50; batch++) {
    await queue.send(...Array(100).fill({ body: batch, max_attempts: 1 }));
    await queue.receive({ max: 100, lease: "1ms" });
  }
  await expect.poll(() => queue.counts(), PATIENTLY).toMatchObject({ dead: 5000 });
  expect(await ok(queue.post("redrive"))).toEqual({ redriven: 5000 });
  expect(await listAll(api, `${primitive.path}/queues?limit=1`)).toMatchObject([
    { name: "work", ready: 5000, dead: 0 },
    { name: "work.b", ready: 2 },
  ]);

  expect(await ok(api.delete(queue.path))).toEqual({ deleted: 5000 });
  expect([await queue.counts(), await queue.jobs()]).toEqual([undefined, []]);
  expect(await ok(api.delete(`${queue.path}/jobs/${kept.id}`))).toEqual({ deleted: false });
  expect(await ok(api.delete(`${neighbour.path}/jobs/${doomed.id}`))).toEqual({ deleted: true });
  expect(await neighbour.jobs()).toEqual([kept]);
  expect(await ok(api.get(`${primitive.path}/stats`))).toMatchObject({ items: 1, size_bytes: 1 });
});

test("at a storage cap, only sending is refused", async () => {
  const { queue } = await newQueue(await createGroup(api, { max_bytes: 10 }));
  const tooMuch = { jobs: [{ body: 1 }, { body: 1234567890 }] };
  await expectError(queue.post("send", tooMuch), "429 quota_exceeded");
  await queue.send({ body: 1234567890, max_attempts: 1 });
  await expectError(queue.post("send", { jobs: [{ body: 1 }] }), "429 quota_exceeded");
  const leased = await queue.receive();
  await queue.report("extend", leased);
  await queue.report("nack", leased, { error: "an error that is larger than the cap" });
  await ok(queue.post("redrive"));
  expect((await queue.report("ack", await queue.receive())).ok).toHaveLength(1);
  await queue.send({ body: 1 });
});

test("changes are audited by queue and job, and calls that change nothing are not", async () => {
  const { primitive, queue } = await newQueue();
  const [{ id }] = await queue.send({ body: "private" });
  const leased = await queue.receive();
  await queue.receive({ wait: "20ms" });
  await queue.report("ack", leased);
  await queue.report("ack", leased);
  expect(await listAll(api, `${primitive.path}/audit`)).toMatchObject([
    ...["ack", "receive", "send"].map((verb) => ({
      action: `queue.${verb}`,
      targets: ["work", id],
    })),
    { action: "primitive.create" },
  ]);
});

const second = (fields: object) => ({ jobs: [{ body: 1 }, { body: 2, ...fields }] });

test.each([
  ["send", {}, /^jobs: is required/],
  ["send", { jobs: [] }, /^jobs: must hold 1 to 100/],
  ["send", { jobs: Array(101).fill({ body: 1 }) }, /^jobs: must hold 1 to 100/],
  ["send", second({ body: undefined }), /^jobs\[1\]: body: is required/],
  ["send", second({ delay: "5" }), /^jobs\[1\]: delay/],
  ["send", second({ delay: -1 }), /^jobs\[1\]: delay/],
  ["send", second({ priority: 1.5 }), /^jobs\[1\]: priority: must be a whole number/],
  ["send", second({ priority: 2 ** 31 }), /^jobs\[1\]: priority: must be at most/],
  ["send", second({ max_attempts: 0 }), /^jobs\[1\]: max_attempts/],
  ["send", second({ dedup_key: "" }), /^jobs\[1\]: dedup_key/],
  ["send", second({ dedupKey: "a" }), /^jobs\[1\]: unknown field "dedupKey"/],
  ["receive", { max: 0 }, /^max/],
  ["receive", { max: 101 }, /^max/],
  ["receive", { lease: 0 }, /^lease/],
  ["receive", { wait: "31s" }, /^wait/],
  ["ack", { receipts: [] }, /^receipts/],
  ["ack", { receipts: [7] }, /^receipts\[0\]/],
  ["nack", { receipts: ["a"], error: "x".repeat(16_385) }, /^error/],
  ["extend", { receipts: ["a"], lease: "8d" }, /^lease/],
  ["redrive", { ids: [] }, /^ids/],
])("bad input to %s (%#) is refused and changes nothing", async (verb, body, message) => {
  const { queue } = await newQueue();
  await queue.send({ body: 0 });
  await expectUnchanged(
    () => queue.jobs(),
    () => expectError(queue.post(verb, body), "400 invalid_request", message),
  );
});

test("a bad queue name, state or cursor is refused", async () => {
  const { primitive, queue } = await newQueue();
  const misnamed = new QueueClient(api, primitive, "Work");
  await expectError(misnamed.post("receive"), "400 invalid_request", /^queue/);
  await expectError(api.get(`${queue.path}/jobs?state=done`), "400 invalid_request", /^state/);
  await expectError(api.get(`${queue.path}/jobs?cursor=!`), "400 invalid_request", /^cursor/);
});
