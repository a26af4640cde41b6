import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { createPrimitive, snapshot } from "@/e2e/support/fixtures";
import { expectError, expectUnchanged, ownServer } from "@/e2e/support/vitest";

async function newWorkspace() {
  const { api } = await ownServer().start();
  return {
    api,
    read: () => ok(api.get("/v1/workspace"), 200),
    change: (fields: object) => ok(api.patch("/v1/workspace", fields), 200),
  };
}

test("a workspace starts on Enterprise with one group, and its settings can change", async () => {
  const { api, read, change } = await newWorkspace();
  expect(await read()).toMatchObject({
    plan: "enterprise",
    audit_retention: 30 * 86_400,
    groups: 1,
    primitives: 0,
    size_bytes: 0,
  });
  const { path } = await createPrimitive(api, "kv", "default");
  await ok(api.put(`${path}/keys/a`, { value: 1 }));
  const changed = await change({ plan: "starter", audit_retention: "7d" });
  expect(changed).toMatchObject({
    plan: "starter",
    storage_cap_bytes: 2 ** 30,
    audit_retention: 7 * 86_400,
    primitives: 1,
    size_bytes: (await ok(api.get(path))).size_bytes,
  });
  expect(await read()).toEqual(changed);

  for (const bad of [{ plan: "gold" }, { storage_cap_bytes: -1 }, { audit_retention: "7" }]) {
    await expectUnchanged(read, () =>
      expectError(api.patch("/v1/workspace", bad), "400 invalid_request", Object.keys(bad)[0]),
    );
  }
});

test("Starter alone lacks snapshots, restore, fork and audit", async () => {
  const { api, change } = await newWorkspace();
  const store = await createPrimitive(api, "kv");
  await snapshot(api, store, "label");
  const calls = [
    () => api.post(`${store.path}/snapshots`),
    () => api.post(`${store.path}/restore`, { snapshot: "label" }),
    () => api.post(`${store.path}/fork`),
    () => api.get(`${store.path}/audit`),
    () => api.get("/v1/audit"),
  ];
  for (const plan of ["pro", "team", "enterprise"]) {
    await change({ plan });
    for (const call of calls) await ok(call());
  }
  await change({ plan: "starter" });
  for (const call of calls) await expectError(call(), "403 plan_limit");
  expect((await ok(api.get(`${store.path}/snapshots`))).data).toHaveLength(4);
  await ok(api.delete(`${store.path}/snapshots/label`), 204);
});

test("Starter holds 100 primitives, however they race", async () => {
  const { api, read, change } = await newWorkspace();
  await change({ plan: "starter" });
  const create = (name: string) =>
    api.post("/v1/primitives", { name, type: "kv", group: "default" });
  const answers = await Promise.all(Array.from({ length: 105 }, (_, index) => create(`p${index}`)));
  expect((await read()).primitives).toBe(100);
  await expectError(create("more"), "429 plan_limit", "100");
  await ok(api.delete(`/v1/primitives/${answers.find(({ status }) => status === 201)!.body.id}`));
  await ok(create("more"), 201);
  await change({ plan: "pro" });
  await ok(create("yet-more"), 201);
});

test("at Starter's storage cap, whatever adds storage is 429 until something is deleted", async () => {
  const { api, read, change } = await newWorkspace();
  const { path } = await createPrimitive(api, "kv");
  await ok(api.put(`${path}/keys/big`, { value: "x".repeat(1000) }));
  await change({ plan: "starter", storage_cap_bytes: (await read()).size_bytes });
  const calls = [
    () => api.put(`${path}/keys/a`, { value: 1 }),
    () => api.post(`${path}/mset`, { items: [{ key: "b", value: 1 }] }),
    () => api.post(`${path}/incr`, { key: "c" }),
    () => api.post("/v1/primitives", { name: "more", type: "kv", group: "default" }),
  ];
  await expectUnchanged(read, async () => {
    for (const call of calls) await expectError(call(), "429 plan_limit");
  });
  await ok(api.post(`${path}/mdelete`, { keys: ["big"] }));
  for (const call of calls) await ok(call());

  await change({ plan: "pro", storage_cap_bytes: 1 });
  await ok(calls[0]!());
});
