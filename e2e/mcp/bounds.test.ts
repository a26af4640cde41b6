import { afterAll, expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { createPrimitive } from "@/e2e/support/fixtures";
import { connectMcp, toolJson, toolTexts } from "@/e2e/support/mcp";
import { useServer } from "@/e2e/support/vitest";
import { MAX_MCP_RESULT_CHARS } from "@/lib/core/limits";

const { api, url, accountKey } = await useServer();
const mcp = await connectMcp(url, accountKey);
afterAll(() => mcp.close());

/** Every part of an answer, got as its notes tell a model to. */
async function readParts(name: string, input: object): Promise<string[]> {
  const parts: string[] = [];
  for (let offset = 0; !Number.isNaN(offset); ) {
    const [part = "", ...notes] = await toolTexts(mcp, name, { ...input, offset });
    expect(part.length).toBeLessThanOrEqual(MAX_MCP_RESULT_CHARS);
    expect(part.isWellFormed()).toBe(true);
    parts.push(part);
    offset = Number(/"offset": (\d+)/.exec(notes.join())?.[1]);
  }
  return parts;
}

test("a long value comes in parts that add up to the API's answer", async () => {
  const { id, path } = await createPrimitive(api, "kv");
  await ok(api.put(`${path}/keys/k`, { value: "a😀".repeat(50_000) }));
  const parts = await readParts("kv_get", { primitive: id, key: "k" });
  expect(parts.join("")).toBe((await api.get(`${path}/keys/k`)).text);
});

test("a long list comes as whole pages that skip nothing", async () => {
  const { id, path } = await createPrimitive(api, "kv");
  const items = Array.from({ length: 60 }, (_, n) => ({
    key: `k${100 + n}`,
    value: "x".repeat(n * 100),
  }));
  await ok(api.post(`${path}/mset`, { items }));
  const seen = [];
  let cursor = null;
  do {
    const page = await toolJson(mcp, "kv_list", { primitive: id, values: true, cursor });
    expect(JSON.stringify(page).length).toBeLessThanOrEqual(MAX_MCP_RESULT_CHARS);
    seen.push(...page.data);
    cursor = page.next_cursor;
  } while (cursor);
  expect(seen).toMatchObject(items);
});

test("files come in parts, as text cut between characters or as base64", async () => {
  const { id: primitive, path } = await createPrimitive(api, "fs");
  const line = "é😀 line\n";
  const bytes = Buffer.from(Array.from({ length: 100_001 }, (_, n) => n * 7));
  await toolJson(mcp, "fs_write", { primitive, path: "text", content: line.repeat(12_000) });
  await ok(api.put(`${path}/files/bytes`, bytes));
  await ok(api.put(`${path}/files/full`, "x".repeat(MAX_MCP_RESULT_CHARS)));
  expect((await readParts("fs_read", { primitive, path: "text" })).join("")).toBe(
    line.repeat(12_000),
  );
  expect((await readParts("fs_read", { primitive, path: "text", lines: "2001-" })).join("")).toBe(
    line.repeat(10_000),
  );
  expect(await readParts("fs_read", { primitive, path: "full" })).toHaveLength(1);
  expect((await readParts("fs_read", { primitive, path: "bytes" })).join("")).toBe(
    bytes.toString("base64"),
  );
});

test("received jobs keep their receipts when their bodies do not fit", async () => {
  const queue = { primitive: (await createPrimitive(api, "queue")).id, queue: "q" };
  const jobs = Array.from({ length: 100 }, () => ({ body: "x".repeat(2000) }));
  await toolJson(mcp, "queue_send", { ...queue, jobs });
  const [json, note] = await toolTexts(mcp, "queue_receive", { ...queue, max: 100, lease: "1h" });
  const { data } = JSON.parse(json!);
  expect(note).toContain("queue.get");
  expect(data[99].body).toEqual({ omitted_chars: 2002 });
  const job = await toolJson(mcp, "queue_receive", {
    ...queue,
    operation: "queue.get",
    job: data[99].id,
  });
  expect(job.body).toBe(jobs[99]!.body);
  await toolJson(mcp, "queue_receive", {
    ...queue,
    operation: "queue.ack",
    receipts: data.map(({ receipt }: any) => receipt),
  });
  expect(
    await toolJson(mcp, "queue_receive", { ...queue, operation: "queue.count" }),
  ).toMatchObject({ ready: 0, leased: 0 });
});
