// Batches that are stored over several commits behave as light ones do.
import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { createGroup, createPrimitive } from "@/e2e/support/fixtures";
import { QueueClient } from "@/e2e/support/queue";
import { useServer } from "@/e2e/support/vitest";

const { api } = await useServer();
const each = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));

test("jobs keep their order and their dedup keys, and a cap refuses all of them", async () => {
  const group = await createGroup(api, { max_bytes: 10_000_000 });
  const queue = new QueueClient(api, await createPrimitive(api, "queue", group));
  const body = "x".repeat(500_000);
  const sent = await queue.send(...each(16, (index) => ({ body, dedup_key: `${index % 15}` })));
  expect(sent[15]).toMatchObject({ id: sent[0].id, deduplicated: true });
  expect((await queue.post("send", { jobs: each(16, () => ({ body })) })).status).toBe(429);
  const received = await queue.receive({ max: 100 });
  expect(received.map(({ id }) => id)).toEqual(sent.slice(0, 15).map(({ id }) => id));
});

test("a repeated memory is stored once, and a bad one is named and stores none", async () => {
  const { path } = await createPrimitive(api, "memory");
  const memories = each(60, (index) => ({
    text: `note${index % 59} `.repeat(8000),
    embedding: [1, 2],
  }));
  const refused = await api.post(`${path}/memories`, {
    memories: [...memories, { text: "odd", embedding: [1] }],
  });
  expect(refused.body.error.message).toMatch(/^memories\[60\]: embedding/);
  expect((await ok(api.get(`${path}/stats`))).items).toBe(0);

  const { data } = await ok(api.post(`${path}/memories`, { memories }));
  expect(data[59].id).toBe(data[0].id);
  expect((await ok(api.get(`${path}/stats`))).items).toBe(59);
  expect((await ok(api.post(`${path}/recall`, { query: "note58" }))).data[0].id).toBe(data[58].id);
});
