import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { type Client, ok } from "@/e2e/support/client";
import { createKey, createPrimitive, snapshot } from "@/e2e/support/fixtures";
import { QueueClient } from "@/e2e/support/queue";
import { expectError, ownServer, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();
const WAIT = { wait: "30s" };

/** Gives a poll time to start waiting. On a slow machine it may not have, and the test holds too. */
const settle = () => sleep(150);

/** A poll that merely timed out would find the job too, so ask when it was leased. */
function expectWoken(job: any) {
  const leasedAt = job.lease_expires_at - 30_000;
  expect(leasedAt - job.created_at).toBeLessThan(25_000);
}

async function newQueue(client: Client = api) {
  const primitive = await createPrimitive(client, "queue");
  return { primitive, queue: new QueueClient(client, primitive) };
}

test("a poll that finds nothing ends empty, and makes no queue", async () => {
  const { queue } = await newQueue();
  expect(await queue.receive({ wait: "50ms" })).toEqual([]);
  expect(await queue.counts()).toBeUndefined();
});

test("a send wakes as many polls as it has jobs, and each gets its own", async () => {
  const { queue } = await newQueue();
  const impatient = queue.receive({ wait: "1ms" });
  const polls = Array.from({ length: 20 }, () => queue.receive(WAIT));
  await Promise.all([impatient, settle()]);
  const sent = await queue.send(...polls.map((_, body) => ({ body })));
  const received = (await Promise.all(polls)).flat();
  expect(received.map(({ id }) => id).sort()).toEqual(sent.map(({ id }) => id));
  received.forEach(expectWoken);
});

test("a poll wakes when a delay ends, a lease runs out, or a restore releases one", async () => {
  const { primitive, queue } = await newQueue();
  await queue.send({ body: 1, delay: "200ms" });
  expect(await queue.receive({ ...WAIT, lease: "200ms" })).toHaveLength(1);
  expectWoken((await queue.receive(WAIT))[0]);
  const saved = await snapshot(api, primitive);
  const poll = queue.receive(WAIT);
  await settle();
  await ok(api.post(`${primitive.path}/restore`, { snapshot: saved }));
  expectWoken((await poll)[0]);
});

test("a caller who has left is given no job", async () => {
  const { queue } = await newQueue();
  const headers = { authorization: `Bearer ${api.key}` };
  const abandoned = request(`${api.url}${queue.path}/receive`, { method: "POST", headers });
  abandoned.on("error", () => {}).end(JSON.stringify(WAIT));
  await settle();
  const poll = queue.receive(WAIT);
  abandoned.destroy();
  await settle();
  await queue.counts();
  await queue.send({ body: 1 });
  expect(await poll).toMatchObject([{ attempts: 1 }]);
});

test.each<[string, string, (path: string, key: string) => Promise<any>]>([
  ["a pause", "423 paused", (path) => api.post(`${path}/pause`)],
  ["deleting the primitive", "404 not_found", (path) => api.delete(path)],
  ["revoking the key", "401 unauthorized", (_, key) => api.delete(key)],
  ["disabling the key", "401 unauthorized", (_, key) => api.patch(key, { disabled: true })],
  ["losing the tool", "403 forbidden", (_, key) => api.patch(key, { tools: ["queue_send"] })],
])("%s ends every poll with %s", async (_, error, act) => {
  const { primitive } = await newQueue();
  const key = await createKey(api, { group: "default" });
  const polls = [1, 2, 3].map(() => new QueueClient(key.api, primitive).post("receive", WAIT));
  await settle();
  await ok(act(primitive.path, `/v1/api-keys/${key.id}`));
  for (const poll of polls) await expectError(poll, error);
});

test("shutdown ends a poll with no jobs", async () => {
  const server = await ownServer().start();
  const { queue } = await newQueue(server.api);
  const headers = { authorization: `Bearer ${server.accountKey}`, expect: "100-continue" };
  const poll = request(`${server.url}${queue.path}/receive`, { method: "POST", headers });
  await once(poll, "continue");
  const answered = once(poll.end(JSON.stringify(WAIT)), "response");
  await settle();
  expect(await server.stop()).toBe(0);
  expect(await json((await answered)[0])).toEqual({ data: [] });
});
