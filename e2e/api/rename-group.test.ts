import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { drivers } from "@/e2e/support/drivers";
import { createGroup, createKey, createPrimitive } from "@/e2e/support/fixtures";
import { expectError, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();

test("a renamed group keeps its data, keys and checkpoints, and its old name is free", async () => {
  const group = await createGroup(api, { max_bytes: 10_000_000 });
  const member = (await createKey(api, { group })).api;
  const paths: string[] = [];
  for (const driver of drivers) {
    paths.push((await createPrimitive(api, driver.type, group)).path);
    await ok(driver.write(api, paths.at(-1)!, "a", "kept"));
  }
  await ok(api.post(`/v1/groups/${group}/checkpoints`, { name: "before" }), 201);
  const before = await ok(api.get(`/v1/groups/${group}`));

  const name = `${group}-new`;
  await expectError(api.patch(`/v1/groups/${group}`, { name: "default" }), "409 already_exists");
  expect(await ok(api.patch(`/v1/groups/${group}`, { name }))).toEqual({ ...before, name });
  await ok(api.post("/v1/groups", { name: group }), 201);

  await expectError(member.get(`/v1/groups/${group}`), "403 forbidden");
  await ok(member.post(`/v1/groups/${name}/restore`, { checkpoint: "before" }));
  for (const [index, driver] of drivers.entries()) {
    expect((await ok(member.get(paths[index]!))).group).toBe(name);
    expect(await driver.read(api, paths[index]!)).toEqual({ a: "kept" });
  }
});
