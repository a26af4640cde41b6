import { describe, expect, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { createGroup, createKey, createPrimitive, fork } from "@/e2e/support/fixtures";
import {
  expectError,
  expectUnchanged,
  ownServer,
  PATIENTLY,
  useServer,
} from "@/e2e/support/vitest";

const { api } = await useServer();

const INVALID = "400 invalid_request";
const MISSING = "404 not_found";
const UNAUTHORIZED = "401 unauthorized";

describe("groups", () => {
  test("are created, read, changed and deleted", async () => {
    const group = await ok(api.post("/v1/groups", { name: "team.a" }), 201);
    expect(group).toMatchObject({
      name: "team.a",
      created_at: expect.closeTo(Date.now(), -6),
      primitives: 0,
      size_bytes: 0,
      max_bytes: null,
    });
    const url = "/v1/groups/team.a";
    expect(await ok(api.get(url), 200)).toEqual(group);
    await ok(api.patch(url, { max_bytes: 500 }), 200);
    expect(await ok(api.patch(url, {}))).toEqual({ ...group, max_bytes: 500 });
    expect(await ok(api.patch(url, { max_bytes: null }))).toEqual(group);
    await ok(api.delete(url), 204);
    await expectError(api.get(url), MISSING, "team.a");
  });

  test("are listed in pages, and searched", async () => {
    for (const name of ["find_b", "find_a", "findxa"]) await createGroup(api, { name });
    const names = async (query: string) =>
      (await listAll(api, `/v1/groups?${query}`)).map(({ name }) => name);
    expect(await names("limit=1")).toContain("default");
    expect(await names("search=ind_&limit=1")).toEqual(["find_a", "find_b"]);
  });

  test("a forced delete takes the primitives and keys, even if the name comes back", async () => {
    const name = await createGroup(api);
    const { path } = await createPrimitive(api, "kv", name);
    const agent = await createKey(api, { group: name });
    await expectError(api.delete(`/v1/groups/${name}`), "409 conflict", "force");
    await ok(agent.api.get(path));
    await ok(api.delete(`/v1/groups/${name}?force=true`), 204);
    await createGroup(api, { name });
    await expectError(api.get(path), MISSING);
    await expectError(agent.api.get("/v1/me"), UNAUTHORIZED);
    expect(await listAll(api, `/v1/api-keys?group=${name}`)).toEqual([]);
  });

  test("a scoped key reads its own group and no other", async () => {
    const group = await createGroup(api);
    const agent = await createKey(api, { group, tools: [] });
    expect((await ok(agent.api.get(`/v1/groups/${group}`))).name).toBe(group);
    expect(await listAll(agent.api, "/v1/groups")).toMatchObject([{ name: group }]);
    expect(await listAll(agent.api, "/v1/groups?search=default")).toEqual([]);
    expect((await agent.api.get("/v1/groups/default")).status).toBe(403);
    expect((await agent.api.get("/v1/groups/no-such-group")).status).toBe(403);
  });

  test("one large write is no way around max_bytes", async () => {
    const { path } = await createPrimitive(api, "kv", await createGroup(api, { max_bytes: 100 }));
    const set = (length: number) => api.put(`${path}/keys/a`, { value: "x".repeat(length) });
    await expectError(set(101), "429 quota_exceeded", "max_bytes");
    await ok(set(50));
  });

  test("a fork is no way around max_bytes", async () => {
    const source = await createPrimitive(api, "kv", await createGroup(api));
    await ok(api.put(`${source.path}/keys/a`, { value: "x".repeat(100) }));
    await ok(api.patch(`/v1/groups/${source.group}`, { max_bytes: 10 }));
    await expectError(api.post(`${source.path}/fork`), "429 quota_exceeded");
    await fork(api, source, { group: "default" });
  });
});

describe("API keys", () => {
  test("show their secret once", async () => {
    const group = await createGroup(api);
    const body = { name: "Agent 1", group, tools: ["kv_get"] };
    const { key, ...info } = await ok(api.post("/v1/api-keys", body), 201);
    expect(info).toEqual({
      ...body,
      id: expect.any(String),
      prefix: expect.toSatisfy(
        (prefix) => key.startsWith(prefix) && prefix.length < key.length / 2,
      ),
      disabled: false,
      created_at: expect.closeTo(Date.now(), -6),
      expires_at: null,
      last_used_at: null,
    });
    const listed = () => listAll(api, `/v1/api-keys?group=${group}`);
    expect(await listed()).toEqual([info]);
    const me = await ok(api.as(key).get("/v1/me"), 200);
    expect({ ...me, last_used_at: null }).toEqual(info);
    await expect.poll(async () => (await listed())[0].last_used_at, PATIENTLY).not.toBeNull();
  });

  test("an account key has no group and every tool", async () => {
    const admin = await createKey(api, { account: true });
    for (const caller of [api, admin.api]) {
      expect(await ok(caller.get("/v1/me"))).toMatchObject({ group: null, tools: null });
      await createGroup(caller);
    }
  });

  test("changes take effect at once", async () => {
    const { path, group } = await createPrimitive(api, "kv");
    const agent = await createKey(api, { group });
    const url = `/v1/api-keys/${agent.id}`;
    const list = () => agent.api.get(`${path}/keys`);
    await ok(list());
    expect((await ok(api.patch(url, { tools: [] }), 200)).tools).toEqual([]);
    await expectError(list(), "403 forbidden");
    await ok(api.patch(url, { tools: ["kv_list"], disabled: true }));
    await expectError(list(), UNAUTHORIZED);
    expect((await ok(api.patch(url, { disabled: false }))).tools).toEqual(["kv_list"]);
    await ok(list());
    await ok(api.delete(url), 204);
    await expectError(list(), UNAUTHORIZED);
  });

  test("a key stops working when it expires", async () => {
    const agent: any = await createKey(api, { group: "default", expires_in: "1s" });
    expect(agent.expires_at).toBe(agent.created_at + 1000);
    await expect.poll(async () => (await agent.api.get("/v1/me")).status, PATIENTLY).toBe(401);
  });

  test("the last account key cannot be disabled or revoked", async () => {
    const server = await ownServer().start();
    const first = await createKey(server.api, { account: true });
    const last = await createKey(server.api, { account: true });
    await server.stop();
    await server.start({ PRIMITIVES_ACCOUNT_KEY: undefined });
    const admin = server.api.as(last.key);
    await ok(admin.patch(`/v1/api-keys/${first.id}`, { disabled: true }));
    await expectError(admin.patch(`/v1/api-keys/${last.id}`, { disabled: true }), "409 conflict");
    await expectError(admin.delete(`/v1/api-keys/${last.id}`), "409 conflict");
    await ok(admin.delete(`/v1/api-keys/${first.id}`), 204);
  });
});

describe("refusals change nothing", async () => {
  const { id } = await createKey(api, { group: "default", tools: [] });
  const valid = { name: "key", group: "default" };
  const state = async () => [
    await listAll(api, "/v1/groups"),
    (await listAll(api, "/v1/api-keys")).map(({ last_used_at, ...key }) => key),
  ];

  test.each([
    ["POST", "/v1/groups", {}, INVALID],
    ["POST", "/v1/groups", { name: "Bad Name" }, INVALID],
    ["POST", "/v1/groups", { name: "new", max_bytes: -1 }, INVALID],
    ["POST", "/v1/groups", { name: "default" }, "409 already_exists"],
    ["PATCH", "/v1/groups/default", { max_bytes: "lots" }, INVALID],
    ["PATCH", "/v1/groups/none", { max_bytes: 1 }, MISSING],
    ["DELETE", "/v1/groups/none", undefined, MISSING],
    ["POST", "/v1/api-keys", { name: "key" }, INVALID],
    ["POST", "/v1/api-keys", { name: "key", account: false }, INVALID],
    ["POST", "/v1/api-keys", { name: "key", account: true, tools: [] }, INVALID],
    ["POST", "/v1/api-keys", { ...valid, account: true }, INVALID],
    ["POST", "/v1/api-keys", { ...valid, name: undefined }, INVALID],
    ["POST", "/v1/api-keys", { ...valid, tools: ["kv_everything"] }, INVALID],
    ["POST", "/v1/api-keys", { ...valid, expires_in: "30" }, INVALID],
    ["POST", "/v1/api-keys", { ...valid, group: "none" }, MISSING],
    ["PATCH", "/v1/api-keys/ID", { tools: null }, INVALID],
    ["PATCH", "/v1/api-keys/ID", { group: "default" }, INVALID],
    ["PATCH", "/v1/api-keys/none", { disabled: true }, MISSING],
    ["DELETE", "/v1/api-keys/none", undefined, MISSING],
    ["GET", "/v1/audit?since=yesterday", undefined, INVALID],
    ["GET", "/v1/usage?since=yesterday", undefined, INVALID],
  ])("case %#: %s %s", (method, url, body, error) =>
    expectUnchanged(state, () => expectError(api.send(method, url.replace("ID", id), body), error)),
  );
});

test("usage counts each data call once, by hour, group and primitive", async () => {
  const group = await createGroup(api);
  const [busy, quiet] = [
    await createPrimitive(api, "kv", group),
    await createPrimitive(api, "kv", group),
  ];
  const items = ["a", "b", "c"].map((key) => ({ key, value: 1 }));
  await ok(api.post(`${busy.path}/mset`, { items }));
  await ok(api.get(`${busy.path}/keys/a`));
  await api.put(`${busy.path}/keys/a`, { value: 1, if_version: 0 });
  await ok(api.get(`${quiet.path}/keys`));
  await ok(api.get(`/v1/primitives?group=${group}`));
  const { size_bytes } = await ok(api.get(busy.path));

  const usage = (query: string) => ok(api.get(`/v1/usage?${query}`), 200);
  await expect
    .poll(() => usage(`group=${group}`), PATIENTLY)
    .toMatchObject({ operations: 4, errors: 1, size_bytes });
  const { data, ...totals } = await usage(`primitive=${busy.id}`);
  expect(totals).toEqual({ operations: 3, errors: 1, size_bytes });
  expect(data.reduce((sum, { operations }) => sum + operations, 0)).toBe(3);
  expect(data[0].hour % 3_600_000).toBe(0);
  expect((await usage(`group=${group}&since=${Date.now() + 7_200_000}`)).operations).toBe(0);
});
