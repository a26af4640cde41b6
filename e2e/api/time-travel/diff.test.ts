import { describe, expect, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { drivers } from "@/e2e/support/drivers";
import { createKey, createPrimitive, fork, snapshot } from "@/e2e/support/fixtures";
import { expectError, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();

const diff = (path: string, query: string) => listAll(api, `${path}/diff?${query}`);
const changes = async (path: string, query: string) =>
  (await diff(path, query)).map(({ change }) => change);

describe.each(drivers)("$type", ({ type, write, remove }) => {
  test("compares snapshots, live data and a fork's base, in key order", async () => {
    const source = await createPrimitive(api, type);
    for (const name of "ab") await ok(write(api, source.path, name, `old-${name}`));
    const copy = await fork(api, source);
    await ok(write(api, source.path, "z", "later"));
    expect(await diff(copy.path, "from=base")).toEqual([]);
    await snapshot(api, copy, "start");
    await ok(remove(api, copy.path, "a"));
    for (const name of "cd") await ok(write(api, copy.path, name, `new-${name}`));
    await snapshot(api, copy, "end");

    const found = await diff(copy.path, "from=base");
    expect(found).toMatchObject([
      { change: "removed", after: null },
      { change: "added", before: null },
      { change: "added", before: null },
    ]);
    expect(found.map(({ key }) => key)).toEqual(found.map(({ key }) => key).sort());
    expect(await diff(copy.path, "from=start&to=end&limit=1")).toEqual(found);
    expect(await diff(copy.path, `from=base&prefix=${found[1].key}`)).toEqual([found[1]]);
    expect(await changes(copy.path, "from=live&to=start")).toEqual(["added", "removed", "removed"]);

    await ok(api.post(`${copy.path}/restore`, { snapshot: "start" }));
    expect(await diff(copy.path, "from=base")).toEqual([]);
    await ok(api.delete(source.path));
    await expectError(api.get(`${copy.path}/diff?from=base`), "404 not_found", "base");
    expect(await diff(copy.path, "from=start&to=end")).toEqual(found);
  });

  test("refuses a side that is missing or unknown", async () => {
    const { path } = await createPrimitive(api, type);
    await expectError(api.get(`${path}/diff`), "400 invalid_request", "from");
    await expectError(api.get(`${path}/diff?from=live&to=never`), "404 not_found", "never");
    await expectError(api.get(`${path}/diff?from=base`), "404 not_found", "not a fork");
  });
});

test("values are exact, and a rewrite of the same value is no change", async () => {
  const store = await createPrimitive(api, "kv");
  for (const key of "abc") await ok(api.put(`${store.path}/keys/${key}`, { value: 1 }));
  await snapshot(api, store, "start");
  await ok(api.put(`${store.path}/keys/a`, '{"value":{"2":12345678901234567890,"1":0}}'));
  await ok(api.put(`${store.path}/keys/b`, { value: 1 }));
  await ok(api.post(`${store.path}/expire`, { key: "c", ttl: "1h" }));
  const { text, body } = await api.get(`${store.path}/diff?from=start`);
  expect(text).toContain('{"2":12345678901234567890,"1":0}');
  expect(body.data).toMatchObject([
    { key: "a", change: "changed", before: { value: 1 } },
    { key: "c", change: "changed", before: { expires_at: null } },
  ]);
});

test("a vault shows names only", async () => {
  const vault = await createPrimitive(api, "vault");
  await ok(api.put(`${vault.path}/secrets/a`, { value: "one" }));
  await snapshot(api, vault, "start");
  await ok(api.put(`${vault.path}/secrets/a`, { value: "two" }));
  expect(await diff(vault.path, "from=start")).toEqual([
    { key: "a", change: "changed", before: null, after: null },
  ]);
});

test("a leased job shows without its receipt", async () => {
  const queue = await createPrimitive(api, "queue");
  await ok(api.post(`${queue.path}/queues/q/send`, { jobs: [{ body: 1 }] }));
  await snapshot(api, queue, "start");
  const [{ id, receipt }] = (await ok(api.post(`${queue.path}/queues/q/receive`))).data;
  const found = await diff(queue.path, "from=start");
  expect(found).toMatchObject([
    { key: `q/${id}`, before: { state: "ready" }, after: { state: "leased" } },
  ]);
  expect(JSON.stringify(found)).not.toContain(receipt);
});

test.each(["diff?from=live", "watch"])(
  "%s needs the read tool and the list tool",
  async (route) => {
    const { path } = await createPrimitive(api, "kv");
    for (const [has, lacks] of [
      ["kv_get", "kv_list"],
      ["kv_list", "kv_get"],
    ]) {
      const key = await createKey(api, { group: "default", tools: [has] });
      await expectError(key.api.get(`${path}/${route}`), "403 forbidden", lacks);
    }
  },
);
