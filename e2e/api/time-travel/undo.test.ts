import { expect, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { drivers } from "@/e2e/support/drivers";
import { createKey, createPrimitive, fork, snapshot } from "@/e2e/support/fixtures";
import { expectError, ownServer, PATIENTLY, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();
const agent = (await createKey(api, { group: "default" })).api;

test.each(drivers)("$type: an undo reverses a restore, and can be undone", async (driver) => {
  const primitive = await createPrimitive(api, driver.type);
  const { path } = primitive;
  const undo = () => agent.post(`${path}/restore/undo`);
  await expectError(undo(), "404 not_found", "24 hours");
  await snapshot(api, primitive, "empty");
  await ok(driver.write(api, path, "a", "before"));
  await ok(agent.post(`${path}/restore`, { snapshot: "empty" }));
  await ok(driver.write(api, path, "b", "after"));
  await ok(undo());
  expect(await driver.read(api, path)).toEqual({ a: "before" });
  await ok(undo());
  expect(await driver.read(api, path)).toEqual({ b: "after" });
  expect(await listAll(api, `${path}/snapshots`)).toMatchObject([{ name: "empty" }]);
});

test("only an account key can undo an account key's restore", async () => {
  const store = await createPrimitive(api, "kv");
  const undo = `${store.path}/restore/undo`;
  expect(await ok(agent.get(undo))).toEqual({ data: null });
  await ok(api.post(`${store.path}/restore`, { snapshot: await snapshot(api, store) }));
  expect((await ok(agent.get(undo))).data).toMatchObject({
    action: "primitive.restore",
    allowed: false,
  });
  await expectError(agent.post(undo), "403 forbidden", "account key");
  await ok(api.post(undo));
  await expectError(agent.post(undo), "403 forbidden", "account key");
});

test("a fork with a ttl is deleted, unless the ttl is changed", async () => {
  const source = await createPrimitive(api, "kv");
  const kept = await fork(api, source, { ttl: "1h" });
  const info = await ok(api.get(kept.path));
  expect(info.expires_at - info.created_at).toBeCloseTo(3_600_000, -4);
  await expectError(agent.patch(kept.path, { ttl: null }), "403 forbidden");
  expect(await ok(api.patch(kept.path, { ttl: null }))).toMatchObject({ expires_at: null });
  await expectError(api.patch(source.path, { ttl: "1h" }), "400 invalid_request", "only a fork");
  await expectError(api.post(`${source.path}/fork`, { ttl: "60" }), "400 invalid_request", "ttl");

  const shortened = await fork(api, source, { ttl: "1h" });
  const heir = await fork(api, shortened);
  await ok(api.patch(shortened.path, { ttl: 1 }));
  const brief = await fork(agent, source, { ttl: "1s" });
  const forks = () => listAll(api, `/v1/primitives?forked_from=${source.id}`);
  await expect.poll(forks, PATIENTLY).toMatchObject([{ id: kept.id }]);
  await expectError(api.get(brief.path), "404 not_found");
  expect(await ok(api.get(heir.path))).toMatchObject({ expires_at: null });
});

test("undo points and expiry times survive a kill", async () => {
  const server = await ownServer().start();
  const store = await createPrimitive(server.api, "kv");
  await snapshot(server.api, store, "empty");
  await ok(server.api.put(`${store.path}/keys/a`, { value: 1 }));
  await ok(server.api.post(`${store.path}/restore`, { snapshot: "empty" }));
  await fork(server.api, store, { ttl: "1s" });
  const { api } = await server.restart("SIGKILL");
  await ok(api.post(`${store.path}/restore/undo`));
  expect(await ok(api.get(`${store.path}/keys/a`))).toMatchObject({ value: 1 });
  await expect.poll(() => listAll(api, "/v1/primitives"), PATIENTLY).toHaveLength(1);
});
