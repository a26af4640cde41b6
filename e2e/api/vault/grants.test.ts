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
import { expectError, PATIENTLY, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();

const NAMES = ["db", "db/a", "db/a/b", "db2/a", "dbx"];

async function setUp(tools?: string[]) {
  const group = await createGroup(api);
  const vault = await createPrimitive(api, "vault", group);
  for (const name of NAMES) await ok(api.put(`${vault.path}/secrets/${name}`, { value: name }));
  const agent = await createKey(api, { group, tools });
  const grant = (secret: string, fields = {}) =>
    ok(api.post(`${vault.path}/grants`, { api_key: agent.id, secret, ...fields }), 201);
  const status = async ({ path }: Primitive, name = "db") =>
    (await agent.api.get(`${path}/secrets/${name}`)).status;
  return { group, vault, agent, grant, status };
}

const grantsOf = ({ path }: Primitive) => listAll(api, `${path}/grants?limit=1`);
const revoke = ({ path }: Primitive, id: string) => ok(api.delete(`${path}/grants/${id}`), 204);

test.each([
  ["db", ["db"]],
  ["db/*", ["db/a", "db/a/b"]],
  ["db*", []],
  ["*", NAMES],
])("a grant for %s opens %j", async (secret, opened) => {
  const { vault, grant, status } = await setUp();
  await grant(secret);
  for (const name of NAMES)
    expect(await status(vault, name)).toBe(opened.includes(name) ? 200 : 403);
});

test("with no grant a key learns nothing, even of what it wrote", async () => {
  const { vault, agent, status } = await setUp();
  await ok(agent.api.put(`${vault.path}/secrets/own`, { value: "x" }));
  for (const name of ["own", "own?version=1", "missing"])
    expect(await status(vault, name)).toBe(403);
});

test("a grant serves one key in one vault, and only with vault_read", async () => {
  const { group, vault, agent, grant, status } = await setUp(["vault_list"]);
  await grant("*");
  await expectError(agent.api.get(`${vault.path}/secrets/db`), "403 forbidden", "vault_read");
  await ok(api.patch(`/v1/api-keys/${agent.id}`, { tools: ["vault_read"] }));
  expect(await status(vault)).toBe(200);
  expect(await status(await createPrimitive(api, "vault", group))).toBe(403);
  const other = await createKey(api, { group });
  await expectError(other.api.get(`${vault.path}/secrets/db`), "403 forbidden", "no grant");
});

test("a grant ends when it expires, and goes with its key", async () => {
  const { vault, agent, grant, status } = await setUp();
  const lasting = await grant("dbx", { expires_in: "1h" });
  expect(lasting).toMatchObject({ api_key: agent.id, expires_at: lasting.created_at + 3_600_000 });
  await grant("db", { expires_in: 1 });
  await expect.poll(() => status(vault), PATIENTLY).toBe(403);
  expect(await status(vault, "dbx")).toBe(200);
  expect(await grantsOf(vault)).toEqual([lasting]);
  await ok(api.delete(`/v1/api-keys/${agent.id}`));
  expect(await grantsOf(vault)).toEqual([]);
});

test("a grant needs the id of a key in the vault's group", async () => {
  const { vault, agent } = await setUp();
  const grantTo = (api_key: string) => api.post(`${vault.path}/grants`, { api_key, secret: "*" });
  await expectError(grantTo(agent.key), "404 not_found", /^api_key: [\w ]+ this id$/);
  for (const fields of [{ account: true }, { group: "default" }]) {
    await expectError(grantTo((await createKey(api, fields)).id), "400 invalid_request", "api_key");
  }
  expect(await grantsOf(vault)).toEqual([]);
});

test("neither a restore nor a fork of a snapshot brings back a revoked grant", async () => {
  const { vault, grant, status } = await setUp();
  const { id } = await grant("db");
  const before = await snapshot(api, vault);
  await ok(api.post(`${vault.path}/pause`));
  await revoke(vault, id);
  await ok(api.post(`${vault.path}/resume`));
  await grant("dbx");
  await ok(api.post(`${vault.path}/restore`, { snapshot: before }));
  for (const target of [vault, await fork(api, vault, { snapshot: before })]) {
    expect([await status(target, "db"), await status(target, "dbx")]).toEqual([403, 200]);
  }
  await expectError(api.delete(`${vault.path}/grants/${id}`), "404 not_found");
});

test("revoking reaches down through forks, past deleted ones, and never up", async () => {
  const { vault, agent, grant, status } = await setUp();
  const { id } = await grant("db");
  const chain = [vault];
  for (let depth = 0; depth < 5; depth++) chain.push(await fork(agent.api, chain[depth]!));
  await ok(api.delete(chain.splice(1, 1)[0]!.path));
  const statuses = () => Promise.all(chain.map((link) => status(link)));
  await expectError(api.delete(`${chain[1]!.path}/grants/${id}`), "404 not_found");
  await revoke(chain[3]!, (await grantsOf(chain[3]!))[0].id);
  expect(await statuses()).toEqual([200, 200, 200, 403, 403]);
  await revoke(vault, id);
  expect(await statuses()).toEqual([403, 403, 403, 403, 403]);
});

test("a fork's grants outlive its source, and open nothing across groups", async () => {
  const { vault, grant, status } = await setUp();
  await grant("db");
  const near = await fork(api, vault);
  const far = await fork(api, vault, { group: await createGroup(api) });
  await ok(api.delete(vault.path));
  expect([await status(near), await status(far)]).toEqual([200, 404]);
  expect(await grantsOf(far)).toMatchObject([{ secret: "db" }]);
});

test("the audit trail has each read, refusal and grant", async () => {
  const { vault, agent, grant, status } = await setUp();
  await status(vault);
  const { id } = await grant("db");
  await status(vault);
  await revoke(vault, id);
  const trail = await listAll(api, `${vault.path}/audit?target=db`);
  expect(trail.reverse()).toMatchObject([
    { action: "vault.set" },
    { action: "vault.read", status: 403, actor: { id: agent.id } },
    { action: "grant.create", targets: ["db", agent.id, id] },
    { action: "vault.read", status: 200, actor: { id: agent.id } },
    { action: "grant.delete", targets: ["db", agent.id, id] },
  ]);
});
