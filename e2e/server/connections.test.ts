import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { beginUpload } from "@/e2e/support/content";
import { createKey, createPrimitive } from "@/e2e/support/fixtures";
import { requestText, sendRaw } from "@/e2e/support/raw-http";
import { expectError, ownServer, PATIENTLY, useServer } from "@/e2e/support/vitest";
import {
  MAX_BUSY_CALLS_PER_KEY,
  MAX_PIPELINED_CALLS,
  MAX_RUNNING_EXPORTS,
} from "@/lib/core/limits";

const { api } = await useServer();
const { path } = await createPrimitive(api, "kv");
const LAST = { connection: "close" };

test("a key whose calls stay piled up gets 429, in MCP too, and another key does not", async () => {
  const greedy = (await createKey(api, { account: true })).api;
  const unfinished = requestText(greedy, `PUT ${path}/keys/a`, '{"value": 1}').slice(0, -1);
  const sockets = Array.from({ length: MAX_BUSY_CALLS_PER_KEY }, () => sendRaw(greedy, unfinished));
  await expect.poll(async () => (await greedy.get("/v1/me")).status, PATIENTLY).toBe(429);
  for (const answer of await Promise.all([greedy.get(path), greedy.post("/mcp", {})])) {
    await expectError(answer, "429 rate_limited", "512 calls under way");
    expect(answer.headers["retry-after"]).toBe("1");
  }
  await ok(api.put(`${path}/keys/a`, { value: 2 }));

  for (const socket of sockets) socket.destroy();
  await expect.poll(async () => (await greedy.get("/v1/me")).status, PATIENTLY).toBe(200);
});

test("pipelined calls take effect in order, and too many are refused", async () => {
  const put = requestText(api, `PUT ${path}/keys/piped`, '{"value": "first"}');
  const get = requestText(api, `GET ${path}/keys/piped`, "", LAST);
  expect((await text(sendRaw(api, put + get))).match(/"value":"first"/g)).toHaveLength(2);

  const queue = await createPrimitive(api, "queue");
  const poll = requestText(api, `POST ${queue.path}/queues/q/receive`, '{"wait": 1}');
  const many = requestText(api, "GET /healthz").repeat(MAX_PIPELINED_CALLS);
  const statuses = (await text(sendRaw(api, poll + many + get))).match(/(?<=HTTP\/1.1 )\d+/g);
  expect(statuses).toEqual([...Array(MAX_PIPELINED_CALLS + 1).fill("200"), "429"]);
});

test("exports pipelined on a connection that closes take no slot", async () => {
  const exports = requestText(api, `GET ${path}/export`).repeat(MAX_RUNNING_EXPORTS);
  const socket = sendRaw(api, requestText(api, `GET ${path}/watch`) + exports);
  await once(socket, "data");
  await ok(api.put(`${path}/keys/later`, { value: 1 }));
  socket.destroy();
  await ok(api.get(`${path}/export`));
});

test("an offer to upgrade to HTTP/2 is passed over, also once the console has loaded", async () => {
  await api.get("/");
  await ok(api.get("/v1/me", { connection: "Upgrade", upgrade: "h2c" }));
});

test("connections leave descriptors for the server's own files", async () => {
  const wrapper = ["sh", "-c", 'ulimit -n 400; exec "$@"', "sh"];
  const { api } = await ownServer({ wrapper }).start();
  const storage = await createPrimitive(api, "storage");
  const first = sendRaw(api, "");
  await once(first, "connect");
  const sockets = Array.from({ length: 500 }, () => sendRaw(api, "").resume());
  await Promise.any(sockets.map((socket) => once(socket, "close")));
  first.write(requestText(api, `PUT ${storage.path}/objects/blob`, "x".repeat(100_000), LAST));
  expect(await text(first)).toMatch(/^HTTP\/1.1 200/);
});

test("a request may name its whole URL", async () => {
  expect((await ok(api.get(`${api.url}${path}/keys?limit=1`))).data).toHaveLength(1);
});

test("many large bodies of unknown size all find room", async () => {
  const items = ["a", "b", "c"].map((key) => ({ key, value: "x".repeat(1_000_000) }));
  const statuses = Array.from({ length: 24 }, () => {
    const { body, status } = beginUpload(api, `${path}/mset`, {}, "POST");
    body.end(JSON.stringify({ items }));
    return status;
  });
  expect(new Set(await Promise.all(statuses))).toEqual(new Set([200]));
});

test("a large body keeps characters that its pieces cut, and is refused if it is not UTF-8", async () => {
  const items = ["a", "b", "c"].map((key) => ({ key, value: "é😀€".repeat(100_000) }));
  await ok(api.post(`${path}/mset`, `\uFEFF${JSON.stringify({ items })}`));
  for (const { key, value } of items) {
    expect((await ok(api.get(`${path}/keys/${key}`))).value === value).toBe(true);
  }
  const broken = Buffer.from(JSON.stringify({ items })).fill(0xff, 100, 101);
  await expectError(api.post(`${path}/mset`, broken), "400 invalid_request", "UTF-8");
});
