import { describe, expect, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { createKey, createPrimitive } from "@/e2e/support/fixtures";
import { recalled, remember } from "@/e2e/support/memory";
import { expectError, expectUnchanged, PATIENTLY, ULID, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();
const newStore = () => createPrimitive(api, "memory");
const textsOf = (memories: { text: string }[]) => memories.map(({ text }) => text);
const KIB_64 = 64 * 1024;

describe("remember", () => {
  test("answers with the memories, in order, and each can be read back", async () => {
    const store = await newStore();
    const full = { text: "b", tags: ["x"], thread: "t", metadata: { a: 1 } };
    const [first, second] = await remember(api, store, "a\0\ud800", {
      ...full,
      occurred_at: "2023-05-08",
      ttl: "1h",
    });
    const at = first.created_at;
    expect(first).toEqual({
      id: expect.stringMatching(ULID),
      text: "a\0\ud800",
      metadata: {},
      tags: [],
      thread: null,
      occurred_at: at,
      expires_at: null,
      version: 1,
      created_at: at,
      updated_at: at,
    });
    expect(second).toMatchObject({
      ...full,
      occurred_at: 1683504000000,
      expires_at: at + 3_600_000,
    });
    expect(await ok(api.get(`${store.path}/memories/${second.id}`))).toEqual(second);
    expect(await listAll(api, `${store.path}/memories?limit=1`)).toEqual([first, second]);
    expect(await listAll(api, `${store.path}/memories?limit=1&reverse`)).toEqual([second, first]);
  });

  test("metadata keeps its digits and its order, and filters tell large numbers apart", async () => {
    const { path } = await newStore();
    const metadata = '{"b":9007199254740993,"2":1.50,"1":null}';
    await ok(api.post(`${path}/memories`, `{"memories":[{"text":"a","metadata":${metadata}}]}`));
    const find = (fields: string) =>
      api.post(`${path}/recall`, `{"filter":{"metadata":${fields}}}`);
    expect((await find('{"b":9007199254740993,"2":1.5}')).text).toContain(metadata);
    expect((await find('{"b":9007199254740992}')).body.data).toEqual([]);
  });

  test("the same content with no thread gives the memory that is already there", async () => {
    const store = await newStore();
    const content = { text: "a", tags: ["x", "y"], metadata: { p: 1, q: { r: 1, s: 2 } } };
    const reordered = { text: "a", tags: ["y", "x"], metadata: { q: { s: 2, r: 1 }, p: 1 } };
    const [first, ...same] = await remember(api, store, content, reordered);
    same.push(...(await remember(api, store, content)));
    expect(same).toEqual([first, first]);

    const threaded = { ...content, thread: "t" };
    const others = await remember(api, store, threaded, threaded, { ...content, tags: ["x"] }, "a");
    await ok(api.patch(`${store.path}/memories/${first.id}`, { text: "b" }));
    others.push(first, ...(await remember(api, store, content)));
    expect(new Set(others.map(({ id }) => id)).size).toBe(6);
    expect((await remember(api, store, { ...content, text: "b" }))[0].id).toBe(first.id);
  });

  test("takes a text at the limit", async () => {
    const store = await newStore();
    await remember(api, store, `${"猫が".repeat(10_920)} needle`, "x".repeat(KIB_64));
    expect(await recalled(api, store, "needle")).toHaveLength(1);
  });

  test.each([
    [{}, "400 invalid_request", "text"],
    [{ text: " " }, "400 invalid_request", "text"],
    [{ text: "x".repeat(KIB_64 + 1) }, "413 payload_too_large", "text"],
    [{ text: "a", metadata: [1] }, "400 invalid_request", "metadata"],
    [{ text: "a", metadata: { a: "é".repeat(KIB_64 / 2) } }, "413 payload_too_large", "metadata"],
    [{ text: "a", tags: "x" }, "400 invalid_request", "tags"],
    [{ text: "a", tags: Array(65).fill("x") }, "400 invalid_request", "tags"],
    [{ text: "a", thread: "" }, "400 invalid_request", "thread"],
    [{ text: "a", occurred_at: "yesterday" }, "400 invalid_request", "occurred_at"],
    [{ text: "a", occurred_at: 9e15 }, "400 invalid_request", "occurred_at"],
    [{ text: "a", ttl: "5" }, "400 invalid_request", "ttl"],
    [{ text: "a", embedding: [] }, "400 invalid_request", "embedding"],
    [{ text: "a", embedding: [0, 0] }, "400 invalid_request", "embedding"],
    [{ text: "a", embedding: [1, "2"] }, "400 invalid_request", "embedding"],
    [{ text: "a", embedding: [1, 2, 3] }, "400 invalid_request", "embedding: has 3 .* have 2"],
    [{ text: "a", topic: "x" }, "400 invalid_request", "topic"],
  ])("bad item %# fails its batch and is named", async (item, error, field) => {
    const { path } = await newStore();
    const memories = [{ text: "good", embedding: [1, 2] }, item];
    const message = new RegExp(`memories\\[1\\].*${field}`);
    await expectError(api.post(`${path}/memories`, { memories }), error, message);
    expect(await listAll(api, `${path}/memories`)).toEqual([]);
    await ok(api.post(`${path}/memories`, { memories: [{ text: "a", embedding: [1, 2, 3, 4] }] }));
  });
});

describe("edit", () => {
  test("changes only what is given, clears with null, and recall follows", async () => {
    const store = await newStore();
    const [before] = await remember(api, store, {
      text: "old",
      tags: ["x"],
      thread: "t",
      metadata: { a: 1 },
      ttl: "1h",
      embedding: [1, 0],
    });
    const edit = (body: object) => ok(api.patch(`${store.path}/memories/${before.id}`, body));
    await edit({ tags: ["y"] });
    expect(await recalled(api, store, { embedding: [1, 1], filter: { tags: ["y"] } })).toEqual([
      "old",
    ]);

    const changed = { text: "fresh", tags: ["y"], version: 3, updated_at: expect.any(Number) };
    expect(await edit({ text: "fresh", if_version: 2 })).toEqual({ ...before, ...changed });
    expect(await recalled(api, store, "old")).toEqual([]);
    expect(await recalled(api, store, "fresh")).toEqual(["fresh"]);
    expect(await recalled(api, store, { embedding: [1, 1] })).toEqual([]);

    const cleared = await edit({ tags: null, thread: null, metadata: null, ttl: null });
    expect(cleared).toMatchObject({ text: "fresh", tags: [], thread: null, expires_at: null });
    expect(cleared.metadata).toEqual({});
  });

  test("refusals change nothing", async () => {
    const store = await newStore();
    const [{ id }] = await remember(api, store, "a");
    const path = `${store.path}/memories/${id}`;
    await expectUnchanged(
      () => ok(api.get(path)),
      async () => {
        await expectError(api.patch(path, { text: "b", if_version: 7 }), "412 precondition_failed");
        await expectError(api.delete(`${path}?if_version=7`), "412 precondition_failed");
        await expectError(api.patch(path, { text: null }), "400 invalid_request", "text");
        await expectError(api.patch(`${path}x`, { text: "b" }), "404 not_found");
      },
    );
  });
});

describe("filters", () => {
  const MEMORIES = [
    { text: "note one", tags: ["a", "b"], metadata: { user: 1, at: { x: 1 } }, occurred_at: 1000 },
    { text: "note two", tags: ["a"], thread: "t", metadata: { user: "1" }, occurred_at: 2000 },
    { text: "note note", thread: "u", occurred_at: 3000 },
  ].map((memory, index) => ({ ...memory, embedding: [1, index] }));

  test.each([
    [{ tags: ["a"] }, ["note one", "note two"]],
    [{ tags: ["b", "a"] }, ["note one"]],
    [{ tags: ["A"] }, []],
    [{ thread: "t" }, ["note two"]],
    [{ metadata: { user: 1 } }, ["note one"]],
    [{ metadata: { user: "1" }, tags: ["a"] }, ["note two"]],
    [{ metadata: { at: {} } }, []],
    [{ since: 2000, until: 2000 }, ["note two"]],
    [{ until: "1970-01-01T00:00:01.500Z" }, ["note one"]],
  ])("%j means the same to recall, list and forget", async (filter, expected) => {
    const store = await newStore();
    await remember(api, store, ...MEMORIES);
    const limit = expected.length || 1;
    for (const by of [{ query: "note" }, { embedding: [1, 2] }, {}]) {
      expect((await recalled(api, store, { ...by, filter, limit })).sort()).toEqual(expected);
    }
    const query = `filter=${encodeURIComponent(JSON.stringify(filter))}`;
    expect(textsOf(await listAll(api, `${store.path}/memories?${query}`))).toEqual(expected);
    expect(await ok(api.post(`${store.path}/forget`, { filter }))).toEqual({
      deleted: expected.length,
    });
    const left = textsOf(MEMORIES).filter((text) => !expected.includes(text));
    expect((await recalled(api, store, "note")).sort()).toEqual(left.sort());
  });
});

describe("recall", () => {
  test("answers a question with scores, best first, and marks the matches on request", async () => {
    const store = await newStore();
    await remember(api, store, "Ana adopted two kittens", "Ana lives in Porto", "Taxes are due");
    const body = { query: "When did Ana adopt a kitten?", highlight: true };
    const { data, ...rest } = await ok(api.post(`${store.path}/recall`, body));
    expect(rest).toEqual({ mode: "words" });
    expect(textsOf(data)).toEqual(["Ana adopted two kittens", "Ana lives in Porto"]);
    expect(data[0].score).toBeGreaterThan(data[1].score);
    expect(data[0].highlights).toEqual([
      [0, 3],
      [4, 11],
      [16, 23],
    ]);
  });

  test.each([
    "",
    " ",
    '"',
    "*",
    "a OR",
    "NEAR(",
    "x:y -z ^",
    "'; DROP TABLE words; --",
    "\0\ud800",
  ])("%j is a valid query", async (query) => {
    const store = await newStore();
    await remember(api, store, "needle", "hay");
    expect(await recalled(api, store, query)).toEqual([]);
    expect(await recalled(api, store, `${query} needle ${query}`)).toEqual(["needle"]);
  });

  test("gives 10 by default and 100 at most; with no query, the newest", async () => {
    const store = await newStore();
    await remember(api, store, ...Array.from({ length: 100 }, (_, index) => `note ${index}`));
    await remember(api, store, "last note");
    expect(await recalled(api, store, "note")).toHaveLength(10);
    expect(await recalled(api, store, { query: "note", limit: 500 })).toHaveLength(100);
    expect(await recalled(api, store, { limit: 2 })).toEqual(["last note", "note 99"]);
    await expectError(api.post(`${store.path}/recall`, { limit: 0 }), "400 invalid_request");
  });

  test("fuses words and vectors, and refuses a vector of another size", async () => {
    const store = await newStore();
    await remember(
      api,
      store,
      { text: "red barn", embedding: [1e300, 1e299] },
      { text: "crimson shed", embedding: [1, 0] },
      { text: "red tape", embedding: [0, 1e-300] },
    );
    const find = (body: object) => api.post(`${store.path}/recall`, body);
    const byVector = await ok(find({ embedding: [1, 0] }));
    expect([byVector.mode, byVector.data[0].text]).toEqual(["vectors", "crimson shed"]);
    const fused = await ok(find({ embedding: [1, 0], query: "red" }));
    expect([fused.mode, fused.data[0].text, fused.data.length]).toEqual(["hybrid", "red barn", 3]);
    await expectError(find({ embedding: [1, 0, 0] }), "400 invalid_request", /embedding: has 3/);
  });

  test("another primitive's words do not move the scores", async () => {
    const [mine, theirs] = [await newStore(), await newStore()];
    await remember(api, mine, "rare word", "filler");
    await expectUnchanged(
      () => ok(api.post(`${mine.path}/recall`, { query: "rare" })),
      () => remember(api, theirs, "rare 1", "rare 2", "rare 3"),
    );
  });
});

describe("forget", () => {
  test("a forgotten memory is not recalled, not even as its neighbour's context", async () => {
    const store = await newStore();
    const turns = ["secret", "reply", "more"].map((text) => ({ text, thread: "t" }));
    const [secret, reply] = await remember(api, store, ...turns);
    expect(await recalled(api, store, "secret")).toHaveLength(3);
    const ids = [secret.id, secret.id, "unknown"];
    expect(await ok(api.post(`${store.path}/forget`, { ids }))).toEqual({ deleted: 1 });
    expect(await recalled(api, store, "secret")).toEqual([]);
    await expectError(api.get(`${store.path}/memories/${secret.id}`), "404 not_found");
    for (const deleted of [true, false]) {
      expect(await ok(api.delete(`${store.path}/memories/${reply.id}`))).toEqual({ deleted });
    }
  });

  test("an expired memory is gone from recall, and can be remembered anew", async () => {
    const store = await newStore();
    const [brief] = await remember(api, store, { text: "brief", ttl: 1, embedding: [1] });
    await recalled(api, store, "brief");
    const status = async () => (await api.get(`${store.path}/memories/${brief.id}`)).status;
    await expect.poll(status, PATIENTLY).toBe(404);
    expect(await recalled(api, store, { query: "brief", embedding: [1] })).toEqual([]);
    await expect.poll(async () => (await ok(api.get(store.path))).size_bytes, PATIENTLY).toBe(0);
    expect((await remember(api, store, "brief"))[0].id).not.toBe(brief.id);
  });

  test.each([
    {},
    { filter: {} },
    { filter: { tags: [], metadata: {}, thread: null } },
    { ids: [] },
    { ids: ["a"], filter: { thread: "t" } },
    { filter: { tag: "x" } },
  ])("%j is refused, and forgets nothing", async (body) => {
    const store = await newStore();
    await remember(api, store, { text: "kept", thread: "t" });
    await expectError(api.post(`${store.path}/forget`, body), "400 invalid_request");
    expect(await recalled(api, store, "kept")).toEqual(["kept"]);
  });
});

describe("access", () => {
  const TOOLS = ["memory_remember", "memory_recall", "memory_forget"];

  test.each([
    ["memory_remember", "POST", "/memories", { memories: [{ text: "b" }] }],
    ["memory_remember", "PATCH", "/memories/ID", { tags: ["x"] }],
    ["memory_recall", "GET", "/memories", undefined],
    ["memory_recall", "GET", "/memories/ID", undefined],
    ["memory_recall", "POST", "/recall", { query: "private" }],
    ["memory_forget", "DELETE", "/memories/ID", undefined],
    ["memory_forget", "POST", "/forget", { filter: { since: 0 } }],
  ])("%s is what %s %s needs", async (tool, method, route, body) => {
    const store = await newStore();
    const [{ id }] = await remember(api, store, "private");
    const path = store.path + route.replace("ID", id);
    const keyWith = async (tools: string[]) =>
      (await createKey(api, { group: "default", tools })).api;
    const without = await keyWith(TOOLS.filter((each) => each !== tool));
    await expectUnchanged(
      () => listAll(api, `${store.path}/memories`),
      () => expectError(without.send(method, path, body), "403 forbidden", tool),
    );
    const answer = await ok((await keyWith([tool])).send(method, path, body), 200);
    expect(JSON.stringify(answer).includes("private")).toBe(tool === "memory_recall");

    const other = await createPrimitive(api, "kv");
    await expectError(api.send(method, path.replace(store.id, other.id), body), "400 wrong_type");
    await ok(api.post(`${store.path}/pause`));
    await expectError(api.send(method, path, body), "423 paused");
  });

  test("the audit log names ids, never text", async () => {
    const store = await newStore();
    const [{ id }] = await remember(api, store, "private");
    await ok(api.post(`${store.path}/forget`, { ids: [id] }));
    const { data } = await ok(api.get(`${store.path}/audit?target=${id}`));
    expect(data.map(({ action }: any) => action)).toEqual(["memory.forget", "memory.remember"]);
    expect(JSON.stringify(data)).not.toContain("private");
  });
});
