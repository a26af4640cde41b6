import fc from "fast-check";
import { expect, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import {
  createGroup,
  createKey,
  createPrimitive,
  fork,
  type Primitive,
  snapshot,
} from "@/e2e/support/fixtures";
import { expectError, expectUnchanged, useServer } from "@/e2e/support/vitest";
import { MAX_SECRET_BYTES, SECRET_VERSIONS_KEPT } from "@/lib/core/limits";

const { api } = await useServer();

const newVault = async () => createPrimitive(api, "vault", await createGroup(api));
const set = ({ path }: Primitive, name: string, value: unknown, fields = {}) =>
  api.put(`${path}/secrets/${name}`, { value, ...fields });
const read = async ({ path }: Primitive, name: string) =>
  (await ok(api.get(`${path}/secrets/${name}`))).value;

test("only a read shows the value", async () => {
  const vault = await newVault();
  const info = await ok(set(vault, "prod/db", "hunter2", { description: "Primary" }), 200);
  expect(info).toEqual({
    name: "prod/db",
    description: "Primary",
    version: 1,
    created_at: expect.any(Number),
    updated_at: info.created_at,
  });
  const answer = await api.get(`${vault.path}/secrets/prod%2Fdb`);
  expect(answer.body).toEqual({ ...info, value: "hunter2" });
  expect(answer.headers["cache-control"]).toBe("no-store");
  expect(await listAll(api, `${vault.path}/secrets`)).toEqual([info]);
  expect(await listAll(api, `${vault.path}/versions/prod/db`)).toEqual([info]);
  await ok(api.put(`${vault.path}/secrets/prod/db`, answer.body));
});

test("any text comes back as it went in", async () => {
  const vault = await newVault();
  const examples = ["", "\ufeffa\r\nb\0", "é".repeat(MAX_SECRET_BYTES / 2)];
  const texts = fc.sample(fc.string({ unit: "binary" }), { seed: 1, numRuns: 30 });
  for (const text of [...examples, ...texts]) {
    await ok(set(vault, "a", text));
    expect(await read(vault, "a")).toBe(text);
  }
});

test.each([
  [{}, "400 invalid_request", "value: is required"],
  [{ value: 5 }, "400 invalid_request", "value: must be a string"],
  [{ value: "\ud800" }, "400 invalid_request", "surrogate"],
  [{ value: `${"é".repeat(MAX_SECRET_BYTES / 2)}x` }, "413 payload_too_large", "value"],
  [{ value: "x", description: "d".repeat(1001) }, "400 invalid_request", "description"],
  [{ value: "x", ifVersion: 1 }, "400 invalid_request", "ifVersion"],
  [{ value: "x", if_version: 0 }, "412 precondition_failed", "version 1"],
])("a bad write changes nothing (%#)", async (body, error, message) => {
  const vault = await newVault();
  await ok(set(vault, "a", "kept"));
  await expectUnchanged(
    () => listAll(api, `${vault.path}/versions/a`),
    () => expectError(api.put(`${vault.path}/secrets/a`, body), error, message),
  );
});

test("a new value keeps the description until an empty one clears it", async () => {
  const vault = await newVault();
  const { created_at } = await ok(set(vault, "a", "1", { description: "Note" }));
  expect(await ok(set(vault, "a", "2"))).toMatchObject({ description: "Note", created_at });
  expect((await ok(set(vault, "a", "3", { description: "" }))).description).toBeNull();
});

test("the last versions stay readable, until a delete takes them all", async () => {
  const vault = await newVault();
  const { path } = vault;
  const versions: number[] = [];
  for (let count = 0; count <= SECRET_VERSIONS_KEPT; count++) {
    versions.push((await ok(set(vault, "a", `value ${count}`))).version);
    await ok(set(vault, "other", "x"));
  }
  const listed = await listAll(api, `${path}/versions/a`);
  expect(listed.map(({ version }) => version)).toEqual(versions.slice(1).reverse());
  await expectError(api.get(`${path}/secrets/a?version=${versions[0]}`), "404 not_found");
  await expectError(api.get(`${path}/secrets/other?version=${versions[1]}`), "404 not_found");
  for (const [count, version] of [...versions.entries()].slice(1)) {
    expect(await read(vault, `a?version=${version}`)).toBe(`value ${count}`);
  }

  const before = await snapshot(api, vault);
  await expectError(api.delete(`${path}/secrets/a?if_version=1`), "412 precondition_failed");
  expect(await ok(api.delete(`${path}/secrets/a`))).toEqual({ deleted: true });
  expect(await ok(api.delete(`${path}/secrets/a`))).toEqual({ deleted: false });
  await expectError(api.get(`${path}/secrets/a`), "404 not_found", '"a"');
  await ok(set(vault, "a", "anew", { if_version: 0 }));
  for (const version of versions) {
    await expectError(api.get(`${path}/secrets/a?version=${version}`), "404 not_found");
  }
  await ok(api.post(`${path}/restore`, { snapshot: before }));
  expect(await read(vault, `a?version=${versions[1]}`)).toBe("value 1");
});

test("a list takes a prefix and comes in pages", async () => {
  const vault = await newVault();
  for (const name of ["b/2", "a", "b/1", "b/1", "b/3", "c"]) await ok(set(vault, name, "x"));
  const listed = await listAll(api, `${vault.path}/secrets?prefix=b/&limit=2`);
  expect(listed.map(({ name }) => name)).toEqual(["b/1", "b/2", "b/3"]);
});

test("a fork in another group keeps its versions and snapshots when the source's group goes", async () => {
  const source = await newVault();
  await ok(set(source, "a", "first"));
  await ok(set(source, "a", "second"));
  const copy = await fork(api, source, { group: await createGroup(api) });
  const before = await snapshot(api, copy);
  await ok(set(copy, "a", "third"));
  await ok(api.delete(`/v1/groups/${source.group}?force=1`));
  await createGroup(api, { name: source.group });

  await ok(api.post(`${copy.path}/restore`, { snapshot: before }));
  for (const vault of [copy, await fork(api, copy, { group: source.group })]) {
    expect([await read(vault, "a?version=1"), await read(vault, "a")]).toEqual(["first", "second"]);
  }
});

test("a diff shows names only, and only an account key reads a snapshot", async () => {
  const vault = await newVault();
  const { path, group } = vault;
  await ok(set(vault, "a", "first"));
  const before = await snapshot(api, vault);
  await ok(set(vault, "a", "second", { description: "Note" }));
  expect(await listAll(api, `${path}/diff?from=${before}`)).toEqual([
    { key: "a", change: "changed", before: null, after: null },
  ]);

  const agent = await createKey(api, { group });
  await ok(api.post(`${path}/grants`, { api_key: agent.id, secret: "*" }));
  await expectError(agent.api.get(`${path}/secrets/a?snapshot=${before}`), "403 forbidden");
  expect(await read(vault, `a?snapshot=${before}`)).toBe("first");
  const [last] = await listAll(api, `${path}/audit`);
  expect(last).toMatchObject({ action: "vault.read", targets: ["a"], status: 200 });
});
