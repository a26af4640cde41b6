import { expect, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { createGroup, createKey, createPrimitive, fork, snapshot } from "@/e2e/support/fixtures";
import { expectError, PATIENTLY, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();

const newStore = async () => createPrimitive(api, "kv", await createGroup(api));
const actions = async (url: string) => (await listAll(api, url)).map(({ action }) => action);

test("an entry says who changed which keys, newest first; reads and failures leave none", async () => {
  const { id, name, group, path } = await newStore();
  const agent = await createKey(api, { group });
  const items = ["b", "c"].map((key) => ({ key, value: 1 }));
  await ok(agent.api.put(`${path}/keys/a`, { value: 1 }));
  await ok(agent.api.post(`${path}/mset`, { items }));
  await ok(agent.api.get(`${path}/keys/a`));
  await agent.api.put(`${path}/keys/a`, { value: 1, if_version: 0 });
  await ok(agent.api.post(`${path}/incr`, { key: "a" }));
  await ok(agent.api.delete(`${path}/keys/a`));

  const entry = (action: unknown, targets: string[]) => ({
    id: expect.anything(),
    at: expect.closeTo(Date.now(), -6),
    actor: { id: agent.id, name: agent.name },
    group,
    primitive: id,
    primitive_name: name,
    action,
    targets,
    status: 200,
  });
  expect(await listAll(api, `${path}/audit?actor=${agent.id}&limit=1`)).toEqual([
    entry("kv.delete", ["a"]),
    entry("kv.incr", ["a"]),
    entry(expect.stringMatching(/^kv\.m?set$/), ["b", "c"]),
    entry("kv.set", ["a"]),
  ]);
});

test("a non-atomic mset that stops midway records what it wrote", async () => {
  const { path } = await newStore();
  const items = [
    { key: "a", value: 1 },
    { key: "b", value: 1, if_version: 9 },
  ];
  await expectError(api.post(`${path}/mset`, { items, atomic: false }), "412 precondition_failed");
  expect(await actions(`${path}/audit?target=a`)).toHaveLength(1);
  expect(await actions(`${path}/audit?target=b`)).toEqual([]);
});

test("lifecycle events, exports and workspace changes are recorded, and outlive their subject", async () => {
  const store = await newStore();
  const { path, group } = store;
  const agent = await createKey(api, { group });
  await ok(api.delete(`${path}/snapshots/${await snapshot(api, store)}`));
  await fork(api, store);
  await ok(api.get(`${path}/export`));
  await ok(api.patch(path, { name: "renamed" }));
  await ok(api.post(`${path}/pause`));
  await ok(api.post(`${path}/resume`));
  expect(await actions(`${path}/audit`)).toContain("primitive.fork");
  await ok(api.delete(path));
  await ok(api.delete(`/v1/groups/${group}?force=1`));

  const trail = await listAll(api, `/v1/audit?group=${group}`);
  expect([...new Set(trail.map(({ action }) => action).reverse())]).toEqual([
    "group.create",
    "primitive.create",
    "api_key.create",
    "snapshot.create",
    "snapshot.delete",
    "primitive.fork",
    "primitive.export",
    "primitive.rename",
    "primitive.pause",
    "primitive.resume",
    "primitive.delete",
    "group.delete",
  ]);
  expect(JSON.stringify(trail)).not.toContain(agent.key);
});

test("a 403 is recorded", async () => {
  const { path, group } = await newStore();
  const agent = await createKey(api, { group, tools: [] });
  await expectError(agent.api.put(`${path}/keys/a`, { value: 1 }), "403 forbidden");
  await expectError(agent.api.get(`${path}/keys/a`), "403 forbidden");
  await expectError(agent.api.post("/v1/groups", { name: "mine" }), "403 forbidden");
  await expect
    .poll(() => listAll(api, `/v1/audit?actor=${agent.id}`), PATIENTLY)
    .toMatchObject([
      { action: "group.create", status: 403 },
      { action: "kv.get", status: 403 },
      { action: "kv.set", status: 403 },
    ]);
});

test("filters narrow the trail", async () => {
  const store = await newStore();
  const { path, group } = store;
  const id = await snapshot(api, store);
  for (const key of ["dir/a", "dir/ab", "other"]) {
    await ok(api.put(`${path}/keys/${key}`, { value: 1 }));
  }
  await ok(api.delete(`${path}/keys?prefix=dir/`));
  await ok(api.post(`${path}/restore`, { snapshot: id }));
  const trail = await listAll(api, `${path}/audit`);
  const [restore, prefixDelete, other, , exact] = trail;
  const found = (query: string) => listAll(api, `${path}/audit?${query}`);

  expect(await found("action=kv.set")).toEqual(trail.slice(2, 5));
  expect(await found("target=dir/a")).toEqual([restore, prefixDelete, exact]);
  expect(await found("target=other&limit=1")).toEqual([restore, other]);
  expect(await found(`group=${group}`)).toEqual(trail);
  expect(await found(`since=${trail.at(-1).at}&until=${restore.at + 1}`)).toEqual(trail);
  expect(await found(`since=${restore.at + 1}`)).toEqual([]);
  expect(await found(`until=${trail.at(-1).at - 1}`)).toEqual([]);
});
