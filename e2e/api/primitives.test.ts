// The lifecycle routes' own rules. What they do to each type's data is in lifecycle.test.ts.
import { describe, expect, test } from "vitest";
import { type Client, listAll, ok } from "@/e2e/support/client";
import { createGroup, createKey, createPrimitive, fork, snapshot } from "@/e2e/support/fixtures";
import { expectError, expectUnchanged, PATIENTLY, ULID, useServer } from "@/e2e/support/vitest";

const { api, members } = await useServer();

const INVALID = "400 invalid_request";
const MISSING = "404 not_found";
const TAKEN = "409 already_exists";
const BAD_NAMES = ["", "Upper", "-a", "_a", ".a", "a b", "a/b", "é", "a\n", "x".repeat(64), 7];

const newStore = async (name = "store") => createPrimitive(api, "kv", await createGroup(api), name);
const names = async (query: string, caller: Client = api) =>
  (await listAll(caller, `/v1/primitives?${query}`)).map(({ name }) => name);

describe("create, get, rename and delete", () => {
  test.each(["a", "0-a_b.c", "x".repeat(63)])("a primitive named %s", async (name) => {
    const group = await createGroup(api);
    const info = await ok(api.post("/v1/primitives", { name, type: "kv", group }), 201);
    expect(info).toMatchObject({
      id: expect.stringMatching(ULID),
      group,
      type: "kv",
      name,
      created_at: expect.closeTo(Date.now(), -6),
      paused: false,
      size_bytes: 0,
      forked_from: null,
    });
    expect(await ok(api.get(`/v1/primitives/${info.id}`), 200)).toEqual(info);
  });

  test("a rename keeps the id and frees the old name", async () => {
    const { path, ...info } = await newStore();
    expect(await ok(api.patch(path, {}), 200)).toEqual(info);
    expect(await ok(api.patch(path, { name: "store" }))).toEqual(info);
    const { group, ...readOnly } = info;
    const renamed = await ok(api.patch(path, { ...readOnly, name: "other" }));
    expect(renamed).toEqual({ ...info, name: "other" });
    expect(await ok(api.get(path))).toEqual(renamed);
    await createPrimitive(api, "kv", group, "store");
  });

  test("a delete takes the data, and a new primitive of that name starts empty", async () => {
    const { path, group } = await newStore();
    await ok(api.put(`${path}/keys/a`, { value: 1 }));
    expect(await api.delete(path)).toMatchObject({ status: 204, text: "" });
    for (const route of ["", "/keys/a", "/snapshots", "/stats", "/export"]) {
      await expectError(api.get(`${path}${route}`), MISSING);
    }
    await expectError(api.put(`${path}/keys/a`, { value: 1 }), MISSING);
    await expectError(api.delete(path), MISSING);
    const again = await createPrimitive(api, "kv", group, "store");
    expect(await listAll(api, `${again.path}/keys`)).toEqual([]);
  });

  test("of many racing creators, one gets the name", async () => {
    const body = { name: "same", type: "kv", group: await createGroup(api) };
    const answers = await Promise.all([1, 2, 3, 4].map(() => api.post("/v1/primitives", body)));
    expect(answers.map(({ status }) => status).sort()).toEqual([201, 409, 409, 409]);
  });
});

describe("list", () => {
  test("pages by ascending id: 50 by default, 200 at most", async () => {
    const group = await createGroup(api);
    const made = await Promise.all(
      Array.from({ length: 201 }, () => createPrimitive(api, "kv", group)),
    );
    const ids = made.map(({ id }) => id).sort();
    const url = `/v1/primitives?group=${group}`;
    const first = await ok(api.get(url), 200);
    expect(first.data).toHaveLength(50);
    expect(first.next_cursor).toBe(ids[49]);
    expect((await ok(api.get(`${url}&limit=999`))).data).toHaveLength(200);
    expect((await listAll(api, url)).map(({ id }) => id)).toEqual(ids);
    await ok(api.delete(`/v1/groups/${group}?force=1`));
  });

  test("filters by group, type, name, search and forked_from", async () => {
    const source = await newStore("red_fox");
    const group = `group=${source.group}`;
    await fork(api, source, { name: "red-fox" });
    expect((await names(`${group}&type=kv`)).sort()).toEqual(["red-fox", "red_fox"]);
    expect(await names(`${group}&type=queue`)).toEqual([]);
    expect(await names(`${group}&name=red`)).toEqual([]);
    expect(await names("name=red-fox")).toEqual(["red-fox"]);
    expect(await names(`${group}&search=d_f`)).toEqual(["red_fox"]);
    expect(await names(`${group}&search=%25`)).toEqual([]);
    expect(await names(`forked_from=${source.id}`)).toEqual(["red-fox"]);
    expect(await names("group=no-such-group")).toEqual([]);
  });

  test("shows a scoped key its own group, whatever it asks for", async () => {
    const [mine, theirs] = [await newStore("mine"), await newStore("theirs")];
    const agent = await createKey(api, { group: mine.group, tools: [] });
    expect(await names("", agent.api)).toEqual(["mine"]);
    expect(await names(`group=${theirs.group}`, agent.api)).toEqual(["mine"]);
  });
});

describe("snapshots", () => {
  test("come back whole and newest first, and go by label or id", async () => {
    const { id, path } = await newStore();
    const labelled = await ok(api.post(`${path}/snapshots`, { name: "first" }), 201);
    expect(labelled).toMatchObject({
      id: expect.stringMatching(ULID),
      name: "first",
      created_at: expect.closeTo(Date.now(), -6),
      primitive: id,
    });
    const data = [labelled];
    while (data.length < 110) data.unshift(await ok(api.post(`${path}/snapshots`), 201));
    expect(data[0].name).toBeNull();
    expect(await ok(api.get(`${path}/snapshots`), 200)).toEqual({ data, next_cursor: null });

    for (const body of [{ snapshot: "first" }, { snapshot: labelled.id }, { name: "first" }]) {
      expect(await ok(api.post(`${path}/restore`, body), 200)).toEqual(labelled);
    }
    expect(await api.delete(`${path}/snapshots/first`)).toMatchObject({ status: 204, text: "" });
    await ok(api.delete(`${path}/snapshots/${data[0].id}`), 204);
    expect(await listAll(api, `${path}/snapshots`)).toEqual(data.slice(1, -1));
    await ok(api.post(`${path}/snapshots`, { name: "first" }), 201);
  });

  test("an id wins over a label that looks like it", async () => {
    const store = await newStore();
    const id = await snapshot(api, store);
    await snapshot(api, store, id);
    expect((await ok(api.post(`${store.path}/restore`, { snapshot: id }))).id).toBe(id);
  });
});

describe("fork", () => {
  test("records its source, and starts unpaused with no snapshots", async () => {
    const source = await newStore();
    const { id, group, type, name } = source;
    const snapshotId = await snapshot(api, source, "label");
    await ok(api.post(`${source.path}/pause`));
    const live = await fork(api, source);
    expect(live).toMatchObject({
      id: expect.stringMatching(ULID),
      name: expect.stringMatching(/^store-fork-[a-z0-9]{6}$/),
      group,
      paused: false,
      forked_from: { id, group, type, name, snapshot: null },
    });
    expect(await listAll(api, `${live.path}/snapshots`)).toEqual([]);

    const target = await createGroup(api);
    const moved = await fork(api, source, { name, group: target, snapshot: "label" });
    await ok(api.delete(source.path));
    expect(await ok(api.get(moved.path))).toMatchObject({
      name,
      group: target,
      forked_from: { id, group, type, name, snapshot: snapshotId },
    });
  });

  test("shortens a default name to fit", async () => {
    const copy = await fork(api, await newStore("x".repeat(63)));
    expect(copy.name).toMatch(/^x{51}-fork-[a-z0-9]{6}$/);
  });
});

test("a fifth export at once is 429, until a download ends", async () => {
  // Each server counts its own.
  const { api } = members[0]!;
  const { path } = await newStore();
  // More than the socket's buffers hold, so that an unread download stays in progress.
  const items = Array.from({ length: 24 }, (_, key) => ({ key: `${key}`, value: "x".repeat(1e6) }));
  await ok(api.post(`${path}/mset`, { items }));
  const downloads = await Promise.all([1, 2, 3, 4].map(() => api.open("GET", `${path}/export`)));
  expect(downloads.map(({ statusCode }) => statusCode)).toEqual([200, 200, 200, 200]);
  await expectError(api.get(`${path}/export`), "429 rate_limited");
  for (const download of downloads) download.destroy();
  await expect.poll(async () => (await api.get(`${path}/export`)).status, PATIENTLY).toBe(200);
});

describe("refusals change nothing", async () => {
  const store = await newStore();
  const { path, group } = store;
  const sibling = await createPrimitive(api, "kv", group, "taken");
  const foreign = await snapshot(api, sibling);
  await snapshot(api, store, "label");
  await ok(api.put(`${path}/keys/a`, { value: 1 }));
  const agent = await createKey(api, { group });
  const valid = { name: "new", type: "kv", group };
  const state = () =>
    Promise.all(
      ["/v1/primitives", `${path}/snapshots`, `${sibling.path}/snapshots`, `${path}/keys`].map(
        (url) => listAll(api, url),
      ),
    );
  const refuses =
    (caller: Client) => (method: string, url: string, body: object | undefined, error: string) =>
      expectUnchanged(state, () =>
        expectError(caller.send(method, url.replace(/^P/, path), body), error),
      );

  test.each([
    ...BAD_NAMES.flatMap((name) => [
      ["POST", "/v1/primitives", { ...valid, name }, INVALID],
      ["PATCH", "P", { name }, INVALID],
      ["POST", "P/snapshots", { name }, INVALID],
      ["POST", "P/fork", { name }, INVALID],
    ]),
    ["POST", "/v1/primitives", { ...valid, name: undefined }, INVALID],
    ["POST", "/v1/primitives", { ...valid, type: undefined }, INVALID],
    ["POST", "/v1/primitives", { ...valid, group: undefined }, INVALID],
    ["POST", "/v1/primitives", { ...valid, type: "graph" }, INVALID],
    ["POST", "/v1/primitives", { ...valid, group: "no-such-group" }, MISSING],
    ["POST", "/v1/primitives", { ...valid, name: "taken" }, TAKEN],
    ["GET", "/v1/primitives?type=graph", undefined, INVALID],
    ["GET", "/v1/primitives?limit=0", undefined, INVALID],
    ["GET", "/v1/primitives/not-an-id", undefined, MISSING],
    ["PATCH", "P", { name: "taken" }, TAKEN],
    ["PATCH", "P", { name: "new", group }, INVALID],
    ["POST", "P/snapshots", { name: "label" }, TAKEN],
    ["DELETE", "P/snapshots/none", undefined, MISSING],
    ["DELETE", `P/snapshots/${foreign}`, undefined, MISSING],
    ["POST", "P/restore", {}, INVALID],
    ["POST", "P/restore", { snapshot: "none" }, MISSING],
    ["POST", "P/restore", { snapshot: foreign }, MISSING],
    ["POST", "P/fork", { name: "store" }, INVALID],
    ["POST", "P/fork", { name: "taken" }, TAKEN],
    ["POST", "P/fork", { group: "no-such-group" }, MISSING],
    ["POST", "P/fork", { snapshot: "none" }, MISSING],
    ["POST", "P/fork", { snapshot: foreign }, MISSING],
  ])("case %#: %s %s", refuses(api));

  test.each([
    ["POST", "/v1/primitives", { ...valid, group: "default" }, "403 group_mismatch"],
    ["POST", "/v1/primitives", { ...valid, group: "no-such-group" }, "403 group_mismatch"],
    ["POST", "P/fork", { group: "default" }, "403 forbidden"],
    ["POST", "P/fork", { group: "no-such-group" }, "403 forbidden"],
    ["PATCH", "P", { name: "new" }, "403 forbidden"],
    ["DELETE", "P", undefined, "403 forbidden"],
    ["POST", "P/pause", undefined, "403 forbidden"],
    ["POST", "P/resume", undefined, "403 forbidden"],
    ["GET", "P/audit", undefined, "403 forbidden"],
  ])("scoped case %#: %s %s", refuses(agent.api));
});

test.each([
  ["POST", "/v1/primitives", (group: string) => ({ name: "new", type: "kv", group }), "create"],
  ["POST", "P/snapshots", () => ({}), "snapshot"],
  ["DELETE", "P/snapshots/label", () => undefined, "snapshot"],
  ["POST", "P/restore", () => ({ snapshot: "label" }), "snapshot"],
  ["POST", "P/fork", (group: string) => ({ group }), "fork"],
])("%s %s needs its own tool", async (method, url, body, verb) => {
  const store = await newStore();
  await snapshot(api, store, "label");
  const call = async (verbs: string[]) => {
    const tools = verbs.map((name) => `primitive_${name}`);
    const agent = await createKey(api, { group: store.group, tools });
    return agent.api.send(method, url.replace(/^P/, store.path), body(store.group));
  };
  const others = ["create", "snapshot", "fork"].filter((other) => other !== verb);
  await expectError(call(others), "403 forbidden", `primitive_${verb}`);
  await ok(call([verb]));
});
