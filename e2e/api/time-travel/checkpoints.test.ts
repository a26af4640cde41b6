import { expect, test } from "vitest";
import { type Client, listAll, ok } from "@/e2e/support/client";
import { drivers } from "@/e2e/support/drivers";
import { createGroup, createKey, createPrimitive, uniqueName } from "@/e2e/support/fixtures";
import { expectError, expectUnchanged, PATIENTLY, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();

async function contents(group: string, caller: Client = api) {
  const found: Record<string, unknown> = {};
  for (const { id, type, name } of await listAll(api, `/v1/primitives?group=${group}`)) {
    found[name] = await drivers
      .find((driver) => driver.type === type)!
      .read(caller, `/v1/primitives/${id}`);
  }
  return found;
}

const everyType = (items: object) => Object.fromEntries(drivers.map(({ type }) => [type, items]));

/** One primitive of each type, changed since the checkpoint "good". */
async function changedGroup() {
  const group = await createGroup(api);
  const base = `/v1/groups/${group}`;
  const paths: string[] = [];
  for (const { type, write } of drivers) {
    const { path } = await createPrimitive(api, type, group, type);
    await ok(write(api, path, "a", "good"));
    paths.push(path);
  }
  const checkpoint = await ok(api.post(`${base}/checkpoints`, { name: "good" }), 201);
  for (const [index, { write, remove }] of drivers.entries()) {
    await ok(remove(api, paths[index]!, "a"));
    await ok(write(api, paths[index]!, "b", "bad"));
  }
  return { group, base, paths, checkpoint };
}

test("a restore takes every type back, and leaves newer primitives alone", async () => {
  const { group, base, paths, checkpoint } = await changedGroup();
  expect(checkpoint).toMatchObject({ name: "good", snapshots: { length: drivers.length } });
  expect(await listAll(api, `${paths[0]}/snapshots`)).toMatchObject([
    { checkpoint: checkpoint.id },
  ]);
  const newer = await createPrimitive(api, "kv", group, "newer");
  await ok(api.put(`${newer.path}/keys/n`, { value: "kept" }));
  const agent = await createKey(api, { group, tools: ["primitive_snapshot"] });
  expect(await ok(agent.api.post(`${base}/restore`, { checkpoint: "good" }), 200)).toEqual(
    checkpoint,
  );
  expect(await contents(group)).toEqual({ ...everyType({ a: "good" }), newer: { n: "kept" } });
  const members = await listAll(api, `/v1/primitives?group=${group}`);
  const size_bytes = members.reduce((sum, member) => sum + member.size_bytes, 0);
  expect(await ok(api.get(base))).toMatchObject({ size_bytes });

  for (const path of paths) await ok(agent.api.post(`${path}/restore/undo`));
  expect(await contents(group)).toMatchObject(everyType({ b: "bad" }));
  await ok(api.delete(paths[0]!));
  const restored = await ok(api.post(`${base}/restore`, { checkpoint: checkpoint.id }));
  expect(restored.snapshots).toHaveLength(drivers.length - 1);
  await expectError(agent.api.post(`${paths[1]}/restore/undo`), "403 forbidden");
});

test("a group forks live or at a checkpoint, and outlives its source", async () => {
  const { group, base } = await changedGroup();
  const [live, past] = [uniqueName("live"), uniqueName("past")];
  const made = await ok(api.post(`${base}/fork`, { name: live }), 201);
  expect(made).toMatchObject({ name: live, primitives: drivers.length });
  await expectError(api.post(`${base}/fork`, { name: live }), "409 already_exists");
  await expectError(api.post(`${base}/fork`, { name: past, checkpoint: "never" }), "404 not_found");
  await ok(api.post(`${base}/fork`, { name: past, checkpoint: "good" }), 201);
  await ok(api.delete(`${base}?force=1`));
  expect(await contents(live)).toEqual(everyType({ b: "bad" }));
  expect(await contents(past)).toEqual(everyType({ a: "good" }));
  await createGroup(api, { name: group });
  expect(await listAll(api, `${base}/checkpoints`)).toEqual([]);
});

test("a restore is judged against the cap as a whole, and a refusal changes nothing", async () => {
  const group = await createGroup(api, { max_bytes: 1500 });
  const base = `/v1/groups/${group}`;
  const [first, second] = [
    await createPrimitive(api, "kv", group, "first"),
    await createPrimitive(api, "kv", group),
  ];
  const value = "x".repeat(1000);
  await ok(api.put(`${first.path}/keys/a`, { value }));
  await ok(api.post(`${base}/checkpoints`, { name: "good" }));
  await ok(api.delete(`${first.path}/keys/a`));
  await ok(api.put(`${second.path}/keys/a`, { value }));
  await ok(api.patch(base, { max_bytes: 500 }));
  const restore = () => api.post(`${base}/restore`, { checkpoint: "good" });
  await expectUnchanged(
    () => contents(group),
    () => expectError(restore(), "429 quota_exceeded", '"first"'),
  );
  await ok(api.patch(base, { max_bytes: 1500 }));
  await ok(restore());
});

test("checkpoints list newest first, and an agent deletes only agents' ones", async () => {
  const group = await createGroup(api);
  const list = `/v1/groups/${group}/checkpoints`;
  const store = await createPrimitive(api, "kv", group);
  const agent = (await createKey(api, { group })).api;
  const operators = await ok(api.post(list, { name: "operator" }), 201);
  const agents = await ok(agent.post(list), 201);
  await expectError(agent.post(list, { name: "operator" }), "409 already_exists");
  expect(await listAll(agent, `${list}?limit=1`)).toEqual([agents, operators]);
  await expectError(agent.delete(`${list}/operator`), "403 forbidden");
  await expectError(
    agent.delete(`${store.path}/snapshots/${operators.snapshots[0].id}`),
    "403 forbidden",
  );
  await expectError(
    api.post("/v1/groups/default/restore", { checkpoint: agents.id }),
    "404 not_found",
  );
  await ok(agent.delete(`${list}/${agents.id}`), 204);
  await ok(api.delete(`${list}/operator`), 204);
  await expectError(api.delete(`${list}/operator`), "404 not_found");
  expect(await listAll(api, `${store.path}/snapshots`)).toEqual([]);
});

test("a schedule keeps its newest checkpoints, and all that were made by hand", async () => {
  const group = await createGroup(api);
  const base = `/v1/groups/${group}`;
  const store = await createPrimitive(api, "kv", group);
  await ok(api.post(`${base}/checkpoints`, { name: "by-hand" }));
  await expectError(
    api.patch(base, { checkpoint_keep: 0 }),
    "400 invalid_request",
    "checkpoint_keep",
  );
  const settings = await ok(api.patch(base, { checkpoint_every: "1s", checkpoint_keep: 2 }));
  expect(settings).toMatchObject({ checkpoint_every: 1, checkpoint_keep: 2 });
  const deletions = () => listAll(api, `/v1/audit?group=${group}&action=checkpoint.delete`);
  await expect.poll(deletions, PATIENTLY).not.toEqual([]);
  expect(await ok(api.patch(base, { checkpoint_every: null }))).toMatchObject({
    checkpoint_every: null,
  });
  const kept = await listAll(api, `${base}/checkpoints`);
  expect(kept.map(({ made_by }) => made_by)).toEqual(["schedule", "schedule", "account"]);
  expect(await listAll(api, `${store.path}/snapshots`)).toHaveLength(3);
  const agent = (await createKey(api, { group })).api;
  await expectError(agent.delete(`${base}/checkpoints/${kept[0].id}`), "403 forbidden");
});

test("a checkpoint has all of a large write or none of it", async () => {
  const group = await createGroup(api);
  const { path } = await createPrimitive(api, "kv", group);
  for (let batch = 0; batch < 50; batch++) {
    const items = Array.from({ length: 100 }, (_, index) => ({
      key: `k${batch}:${index}`,
      value: 1,
    }));
    await ok(api.post(`${path}/mset`, { items }));
  }
  const deleting = ok(api.delete(`${path}/keys?prefix=k`));
  const ids: string[] = [];
  do ids.push((await ok(api.post(`/v1/groups/${group}/checkpoints`))).snapshots[0].id);
  while ((await ok(api.get(`${path}/stats`))).items > 0);
  await deleting;
  for (const id of ids) {
    const firstAndLast = { keys: ["k0:0", "k9:99"], snapshot: id };
    const { data } = await ok(api.post(`${path}/mget`, firstAndLast));
    expect(Boolean(data[0])).toBe(Boolean(data[1]));
  }
});

test("every checkpoint balances while transactions move amounts between two stores", async () => {
  const group = await createGroup(api);
  const stores = [await createPrimitive(api, "kv", group), await createPrimitive(api, "kv", group)];
  for (const { path } of stores) await ok(api.put(`${path}/keys/balance`, { value: 500 }));
  const transfer = (amount: number) =>
    stores.map(({ id }, side) => ({
      primitive: id,
      op: "kv.incr",
      key: "balance",
      by: side ? amount : -amount,
    }));
  const failing = { primitive: stores[0]!.id, op: "kv.check", key: "balance", if_version: 0 };
  let isRunning = true;
  const movers = [1, 2, 3, -5, 7, 11].map(async (amount) => {
    while (isRunning) {
      await ok(api.post("/v1/transactions", { operations: transfer(amount) }));
      const operations = [transfer(amount)[0], failing];
      await expectError(api.post("/v1/transactions", { operations }), "412 precondition_failed");
    }
  });
  const checkpoints = [];
  while (checkpoints.length < 60)
    checkpoints.push(await ok(api.post(`/v1/groups/${group}/checkpoints`)));
  isRunning = false;
  await Promise.all(movers);

  const states = new Set<number>();
  for (const { snapshots } of checkpoints) {
    const balances: number[] = [];
    for (const { primitive, id } of snapshots) {
      balances.push(
        (await ok(api.get(`/v1/primitives/${primitive}/keys/balance?snapshot=${id}`))).value,
      );
    }
    expect(balances[0]! + balances[1]!).toBe(1000);
    states.add(balances[0]!);
  }
  expect(states.size).toBeGreaterThan(5);
});
