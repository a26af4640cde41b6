import { describe, expect, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { openExport } from "@/e2e/support/export";
import { createKey, createPrimitive, fork, snapshot } from "@/e2e/support/fixtures";
import { expectError, expectUnchanged, PATIENTLY, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();

const MIB = 1024 * 1024;
const HOUR = 3_600_000;
const INVALID = "400 invalid_request";
const TOO_LARGE = "413 payload_too_large";
const MISMATCH = "412 precondition_failed";

async function newStore() {
  const primitive = await createPrimitive(api, "kv");
  const { path } = primitive;
  const at = (key: string) => `${path}/keys/${encodeURIComponent(key)}`;
  return {
    ...primitive,
    at,
    set: (key: string, value: unknown, fields = {}) => ok(api.put(at(key), { value, ...fields })),
    get: (key: string) => ok(api.get(at(key))),
    all: () => listAll(api, `${path}/keys?values=1`),
    keys: async (query = "") => (await listAll(api, `${path}/keys?${query}`)).map(({ key }) => key),
    fill: (keys: string[]) => ok(api.post(`${path}/mset`, { items: keys.map(item) })),
  };
}

const item = (key: string) => ({ key, value: 1 });
const numbered = (count: number, prefix = "k") =>
  Array.from({ length: count }, (_, index) => `${prefix}${String(index).padStart(4, "0")}`);

describe("set and get", () => {
  test("both answer the whole entry", async () => {
    const kv = await newStore();
    const start = Date.now();
    const entry = await ok(api.put(`${kv.path}/keys/user:42`, { value: { a: 1 } }), 200);
    expect(entry).toEqual({
      key: "user:42",
      value: { a: 1 },
      encoding: "json",
      version: expect.any(Number),
      expires_at: null,
      created_at: entry.updated_at,
      updated_at: expect.toSatisfy((at) => at >= start && at <= Date.now()),
    });
    expect(await kv.get("user:42")).toEqual(entry);
    await expectError(api.get(kv.at("user:43")), "404 not_found", "user:43");
  });

  test.each([
    "null",
    "false",
    '""',
    "[]",
    "12345678901234567890123456789",
    "0.10000000000000000000000001",
    "1.0",
    "-0",
    "1e400",
    '{"b":1,"2":2,"1":3,"a":{"10":0,"9":0}}',
    '{"__proto__":{"x":1},"constructor":2}',
    '{"value":"}\\"","ttl":"\\\\"}',
    '"\\u0000 é 😀"',
  ])("the JSON %s comes back as it went in", async (json) => {
    const kv = await newStore();
    const answers = [
      await api.put(kv.at("a"), `{"value":${json}}`),
      await api.post(`${kv.path}/mset`, `{"items":[{"value":${json},"key":"b"}]}`),
      await api.get(kv.at("a")),
      await api.post(`${kv.path}/mget`, { keys: ["b"] }),
      await api.get(`${kv.path}/keys?values=1`),
    ];
    for (const { text } of answers) expect(text).toContain(`"value":${json},`);
  });

  test("bytes travel as base64", async () => {
    const kv = await newStore();
    for (const value of ["", Buffer.from([...Array(256).keys()]).toString("base64")]) {
      await kv.set("a", value, { encoding: "bytes" });
      expect(await kv.get("a")).toMatchObject({ value, encoding: "bytes" });
    }
  });

  test("a value of exactly 1 MiB fits, as JSON and as bytes", async () => {
    const kv = await newStore();
    const [text, bytes] = ["x".repeat(MIB - 2), Buffer.alloc(MIB, 7).toString("base64")];
    await kv.set("text", text);
    await kv.set("bytes", bytes, { encoding: "bytes" });
    expect((await kv.get("text")).value === text).toBe(true);
    expect((await kv.get("bytes")).value === bytes).toBe(true);
  });

  test("an overwrite keeps created_at, and clears the expiry unless keep_ttl is set", async () => {
    const kv = await newStore();
    const first = await kv.set("a", 1, { ttl: "1h" });
    expect(first.expires_at).toBe(first.updated_at + HOUR);
    expect((await kv.set("a", 2, { keep_ttl: true })).expires_at).toBe(first.expires_at);
    expect(await kv.set("a", 3)).toMatchObject({ created_at: first.created_at, expires_at: null });
  });

  test("an entry that was read can be sent back with a new value", async () => {
    const kv = await newStore();
    const entry = await kv.set("a", 1);
    expect((await ok(api.put(kv.at("a"), { ...entry, value: 2 }))).value).toBe(2);
    await ok(api.post(`${kv.path}/mset`, { items: [{ ...entry, value: 3 }] }));
    expect((await kv.get("a")).value).toBe(3);
  });
});

describe("versions", () => {
  test("a condition in a header is refused, not ignored", async () => {
    const kv = await newStore();
    const { version } = await kv.set("a", 1);
    const put = api.put(kv.at("a"), { value: 2 }, { "if-none-match": "*" });
    await expectError(put, "400 invalid_request");
    expect((await kv.get("a")).version).toBe(version);
  });

  test("one counter per store only rises, also across a delete", async () => {
    const kv = await newStore();
    const versions = [(await kv.set("a", 1)).version, (await kv.set("b", 1)).version];
    await ok(api.delete(kv.at("a")));
    versions.push((await kv.set("a", 1)).version, (await kv.set("a", 1)).version);
    expect(versions[0]).toBeGreaterThan(0);
    expect(versions).toEqual([...new Set(versions)].sort((a, b) => a - b));
  });

  test("if_version guards sets and deletes", async () => {
    const kv = await newStore();
    const first = await kv.set("a", 1, { if_version: 0 });
    const { version } = await kv.set("a", 2, { if_version: first.version });
    const stale = api.put(kv.at("a"), { value: 3, if_version: first.version });
    await expectError(stale, MISMATCH, `at version ${version}`);
    expect(await ok(api.delete(`${kv.at("a")}?if_version=${version}`))).toEqual({ deleted: true });
    expect(await ok(api.delete(`${kv.at("a")}?if_version=0`))).toEqual({ deleted: false });
    expect(await ok(api.delete(kv.at("a")), 200)).toEqual({ deleted: false });
  });

  test("of many racing creators, one wins", async () => {
    const kv = await newStore();
    const answers = await Promise.all(
      numbered(40).map((value) => api.put(kv.at("lock"), { value, if_version: 0 })),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(39).fill(412)]);
    expect(await kv.get("lock")).toEqual(answers.find(({ status }) => status === 200)!.body);
  });

  test("a restore brings back old versions, and the counter goes on", async () => {
    const kv = await newStore();
    const old = await kv.set("a", 1, { ttl: "1h" });
    const id = await snapshot(api, kv);
    const latest = await kv.set("a", 2);
    await ok(api.post(`${kv.path}/restore`, { snapshot: id }));
    expect(await kv.get("a")).toEqual(old);
    expect((await kv.set("a", 3)).version).toBeGreaterThan(latest.version);
  });

  test("a fork keeps versions and expiry times, and starts from its source's counter", async () => {
    const kv = await newStore();
    const old = await kv.set("a", 1, { ttl: "1h" });
    const id = await snapshot(api, kv);
    const latest = await kv.set("b", 2);
    const copy = await fork(api, kv, { snapshot: id });
    expect(await ok(api.get(`${copy.path}/keys/a`))).toEqual(old);
    const written = await ok(api.put(`${copy.path}/keys/c`, { value: 1 }));
    expect(written.version).toBeGreaterThan(latest.version);
  });
});

describe("expiry", () => {
  test("an expired key is absent everywhere, in snapshots and forks too", async () => {
    const kv = await newStore();
    const id = await snapshot(api, kv);
    await kv.set("stays", 1);
    const dead = ["got", "deleted", "batch", "counter", "lock", "renewed"];
    const items = dead.map((key) => ({ key, value: 41, ttl: 1 }));
    const [{ version, created_at }] = (await ok(api.post(`${kv.path}/mset`, { items }))).data;
    const copy = await fork(api, kv);
    const withKeys = await snapshot(api, kv);
    await expect.poll(() => kv.keys(), PATIENTLY).toEqual(["stays"]);

    await expectError(api.get(kv.at("got")), "404 not_found");
    await expectError(api.get(`${copy.path}/keys/got`), "404 not_found");
    await expectError(api.put(kv.at("got"), { value: 1, if_version: version }), MISMATCH);
    await expectError(api.post(`${kv.path}/expire`, { key: "renewed", ttl: 9 }), "404 not_found");
    expect(await ok(api.post(`${kv.path}/mget`, { keys: ["got"] }))).toEqual({ data: [null] });
    expect((await ok(api.get(`${kv.path}/stats`))).items).toBe(1);
    expect(await ok(api.delete(kv.at("deleted")))).toEqual({ deleted: false });
    expect(await ok(api.post(`${kv.path}/mdelete`, { keys: ["batch"] }))).toEqual({ deleted: 0 });
    const counter = await ok(api.post(`${kv.path}/incr`, { key: "counter" }));
    expect(counter).toMatchObject({ value: 1, expires_at: null });
    expect((await kv.set("lock", 1, { if_version: 0 })).created_at).toBeGreaterThan(created_at);

    await ok(api.post(`${kv.path}/restore`, { snapshot: withKeys }));
    expect(await kv.keys()).toEqual(["stays"]);
    expect((await ok(api.get(`${kv.path}/stats`))).items).toBe(1);
    await ok(api.post(`${kv.path}/restore`, { snapshot: id }));
    expect(await ok(api.get(`${kv.path}/stats`))).toMatchObject({ items: 0, size_bytes: 0 });
  });

  test("expire changes the expiry and leaves the value", async () => {
    const kv = await newStore();
    await kv.set("a", { kept: true });
    const start = Date.now();
    await ok(api.post(`${kv.path}/expire`, { key: "a", ttl: "1h" }), 200);
    expect((await kv.get("a")).expires_at).toBeGreaterThanOrEqual(start + HOUR);
    await ok(api.post(`${kv.path}/expire`, { key: "a", ttl: null }));
    expect(await kv.get("a")).toMatchObject({ value: { kept: true }, expires_at: null });
  });
});

describe("list", () => {
  test("leaves values out unless asked, and adds sizes on request", async () => {
    const kv = await newStore();
    const { value, ...bare } = await kv.set("a", "four");
    const list = (query: string) => ok(api.get(`${kv.path}/keys${query}`));
    expect(await list("")).toEqual({ data: [bare], next_cursor: null });
    expect((await list("?values=1")).data).toEqual([{ ...bare, value }]);
    expect((await list("?sizes=1")).data).toEqual([{ ...bare, size: '"four"'.length }]);
  });

  test.each([
    ["", ["A", "a", "a%", "a/1", "a/2", "a_", "b", "é", "\uffee", "😀"]],
    ["prefix=", ["A", "a", "a%", "a/1", "a/2", "a_", "b", "é", "\uffee", "😀"]],
    ["prefix=a", ["a", "a%", "a/1", "a/2", "a_"]],
    ["prefix=a/", ["a/1", "a/2"]],
    ["prefix=a%25", ["a%"]],
    ["prefix=a_", ["a_"]],
    ["prefix=%F0%9F%98%80", ["😀"]],
    ["prefix=c", []],
    ["prefix=a&reverse=1", ["a_", "a/2", "a/1", "a%", "a"]],
    ["start=a/1&end=b", ["a/1", "a/2", "a_"]],
    ["start=a/1&end=b&reverse=1", ["a_", "a/2", "a/1"]],
    ["prefix=a/&start=A&end=a/2", ["a/1"]],
    ["start=b&end=a", []],
  ])("?%s gives keys in byte order at any page size", async (query, expected) => {
    const kv = await newStore();
    await kv.fill(["😀", "b", "a_", "\uffee", "a/2", "a", "é", "A", "a/1", "a%"]);
    expect(await kv.keys(query)).toEqual(expected);
    expect(await kv.keys(`${query}&limit=1`)).toEqual(expected);
  });

  test.each([
    ["delimiter=/", ["a", "z"], ["d/", "e/"]],
    ["delimiter=/&prefix=d/", ["d/1"], ["d/sub/"]],
    ["delimiter=/&reverse=1", ["z", "a"], ["e/", "d/"]],
  ])("?%s rolls keys up into prefixes, each once", async (query, keys, prefixes) => {
    const kv = await newStore();
    await kv.fill(["a", "d/1", "d/sub/1", "d/sub/2", "e/1", "z"]);
    for (const limit of [1, 100]) {
      const url = `${kv.path}/keys?${query}&limit=${limit}`;
      const pages = [await ok(api.get(url))];
      while (pages.at(-1).next_cursor) {
        pages.push(await ok(api.get(`${url}&cursor=${pages.at(-1).next_cursor}`)));
      }
      expect(pages.flatMap((page) => page.data).map(({ key }) => key)).toEqual(keys);
      expect(pages.flatMap((page) => page.prefixes)).toEqual(prefixes);
    }
  });

  test("a page holds 100 keys, or up to 1,000, and the last has no cursor", async () => {
    const kv = await newStore();
    const keys = numbered(1100);
    for (let from = 0; from < keys.length; from += 100) await kv.fill(keys.slice(from, from + 100));
    expect((await ok(api.get(`${kv.path}/keys`))).data).toHaveLength(100);
    const first = await ok(api.get(`${kv.path}/keys?limit=5000`));
    expect(first.data).toHaveLength(1000);
    const last = await ok(api.get(`${kv.path}/keys?cursor=${first.next_cursor}`));
    expect(last.next_cursor).toBeNull();
    expect([...first.data, ...last.data].map(({ key }) => key)).toEqual(keys);
  });

  test("a page of large values ends early, with a cursor", async () => {
    const kv = await newStore();
    const items = numbered(20).map((key) => ({ key, value: "x".repeat(MIB - 2) }));
    await ok(api.post(`${kv.path}/mset`, { items }));
    expect((await api.get(`${kv.path}/keys?values=1`)).bytes.length).toBeLessThan(18 * MIB);
    expect(await kv.keys("values=1")).toEqual(numbered(20));
  });
});

describe("batches", () => {
  test("an answer of many MiB comes whole", async () => {
    const kv = await newStore();
    const items = numbered(5).map((key) => ({ key, value: `${key} é😀`.repeat(80_000) }));
    const { data } = await ok(api.post(`${kv.path}/mset`, { items }));
    expect(data).toMatchObject(items);
    const keys = ["none", ...numbered(5)];
    expect(await ok(api.post(`${kv.path}/mget`, { keys }))).toEqual({ data: [null, ...data] });
    expect(await ok(api.get(`${kv.path}/keys?values=1`))).toEqual({ data, next_cursor: null });
  });

  test("mset and mget keep their order, and repeated keys apply in turn", async () => {
    const kv = await newStore();
    const items = [
      { key: "b", value: 1 },
      { key: "a", value: "AQI=", encoding: "bytes", ttl: "1h" },
      { key: "b", value: 2 },
    ];
    const { data } = await ok(api.post(`${kv.path}/mset`, { items }), 200);
    expect(data).toMatchObject(items.map(({ key, value }) => ({ key, value })));
    expect(data[1].expires_at).toBe(data[1].updated_at + HOUR);
    expect(data[2].version).toBeGreaterThan(data[0].version);
    const got = await ok(api.post(`${kv.path}/mget`, { keys: ["b", "none", "a", "b"] }), 200);
    expect(got).toEqual({ data: [data[2], null, data[1], data[2]] });
    expect((await ok(api.get(`${kv.path}/stats`))).items).toBe(2);
  });

  test.each([
    [undefined, []],
    [true, []],
    [false, ["a"]],
  ])("with atomic: %s, a failure at the second item leaves %j", async (atomic, written) => {
    const kv = await newStore();
    const items = [item("a"), { ...item("b"), if_version: 9 }, item("c")];
    await expectError(api.post(`${kv.path}/mset`, { items, atomic }), MISMATCH, /^items\[1\]: /);
    expect(await kv.keys()).toEqual(written);
  });

  test("a reader never sees half of an atomic mset", async () => {
    const kv = await newStore();
    const keys = numbered(100);
    const write = (value: number) =>
      ok(api.post(`${kv.path}/mset`, { items: keys.map((key) => ({ key, value })) }));
    await write(-1);
    const rounds = Array.from({ length: 20 }, async (_, round) => {
      const [, { data }] = await Promise.all([
        write(round),
        ok(api.post(`${kv.path}/mget`, { keys })),
      ]);
      expect(new Set(data.map(({ value }) => value)).size).toBe(1);
    });
    await Promise.all(rounds);
  });

  test("mdelete counts the live keys that it removed", async () => {
    const kv = await newStore();
    await kv.fill(["a", "b", "c"]);
    const keys = ["a", "a", "c", ...numbered(97)];
    expect(await ok(api.post(`${kv.path}/mdelete`, { keys }), 200)).toEqual({ deleted: 2 });
    expect(await kv.keys()).toEqual(["b"]);
  });

  test("a prefix delete removes that prefix alone, however many keys it has", async () => {
    const kv = await newStore();
    await kv.fill(["tmp", "tmp0"]);
    for (const batch of numbered(25)) await kv.fill(numbered(100, `tmp/${batch}`));
    const copy = await fork(api, kv);
    expect(await ok(api.delete(`${kv.path}/keys?prefix=tmp/`), 200)).toEqual({ deleted: 2500 });
    expect(await kv.keys()).toEqual(["tmp", "tmp0"]);
    expect((await ok(api.get(`${kv.path}/stats`))).items).toBe(2);
    expect(await listAll(api, `${copy.path}/keys?limit=1000`)).toHaveLength(2502);
  });
});

describe("incr", () => {
  test.each([
    [undefined, undefined, "1"],
    [undefined, "-5", "-5"],
    ["7", "0", "7"],
    ["9007199254740992", undefined, "9007199254740993"],
    ["1", "9007199254740993", "9007199254740994"],
    ["9223372036854775806", "1", "9223372036854775807"],
    ["0", "-9223372036854775808", "-9223372036854775808"],
  ])("%s plus %s is %s", async (start, by, sum) => {
    const kv = await newStore();
    if (start) await ok(api.put(kv.at("n"), `{"value":${start}}`));
    const answer = await api.post(`${kv.path}/incr`, `{"key":"n"${by ? `,"by":${by}` : ""}}`);
    expect(answer.text).toContain(`"value":${sum},`);
    expect((await api.get(kv.at("n"))).text).toBe(answer.text);
  });

  test.each([
    ['{"value":9223372036854775807}', 1],
    ['{"value":-9223372036854775808}', -1],
    ['{"value":9223372036854775808}', -1],
    ['{"value":1.0}', 1],
    ['{"value":1.5}', 1],
    ['{"value":"1"}', 1],
    ['{"value":null}', 1],
    ['{"value":[1]}', 1],
    ['{"value":"MQ==","encoding":"bytes"}', 1],
  ])("refuses to add to %s the amount %i", async (body, by) => {
    const kv = await newStore();
    await ok(api.put(kv.at("n"), body));
    await expectUnchanged(kv.all, () =>
      expectError(api.post(`${kv.path}/incr`, { key: "n", by }), INVALID),
    );
  });

  test("keeps the expiry unless given ttl; ttl_if_new applies to a new key only", async () => {
    const kv = await newStore();
    const incr = (fields = {}) => ok(api.post(`${kv.path}/incr`, { key: "n", ...fields }), 200);
    const first = await incr({ ttl_if_new: "1h" });
    expect(first.expires_at).toBe(first.updated_at + HOUR);
    expect((await incr()).expires_at).toBe(first.expires_at);
    expect((await incr({ ttl_if_new: "9h" })).expires_at).toBe(first.expires_at);
    const reset = await incr({ ttl: "2h" });
    expect(reset).toMatchObject({ value: 4, expires_at: reset.updated_at + 2 * HOUR });
  });

  test("loses no concurrent update", async () => {
    const kv = await newStore();
    const entries = await Promise.all(
      numbered(100).map(() => ok(api.post(`${kv.path}/incr`, { key: "n" }))),
    );
    expect(new Set(entries.map(({ value }) => value)).size).toBe(100);
    expect((await kv.get("n")).value).toBe(100);
  });
});

describe("refusals change nothing", async () => {
  const kv = await newStore();
  await kv.set("a", 1);
  const tooLong = "x".repeat(MIB - 1);
  const tooManyBytes = Buffer.alloc(MIB + 1).toString("base64");

  const badFields: [string, object, string, string | RegExp][] = [
    ["no value", { value: undefined }, INVALID, "value"],
    ["an unknown encoding", { encoding: "hex" }, INVALID, "encoding"],
    ["bytes that are not base64", { value: "a b!", encoding: "bytes" }, INVALID, "base64"],
    ["bytes that are not a string", { value: 1, encoding: "bytes" }, INVALID, "base64"],
    ["a ttl under a second", { ttl: "999ms" }, INVALID, "ttl"],
    ["a ttl over 365 days", { ttl: 365 * 86_400 + 1 }, INVALID, "ttl"],
    ["a negative if_version", { if_version: -1 }, INVALID, "if_version"],
    ["a fractional if_version", { if_version: 1.5 }, INVALID, "if_version"],
    ["a misspelt if_version", { ifVersion: 9 }, INVALID, "ifVersion"],
    ["JSON over 1 MiB", { value: tooLong }, TOO_LARGE, /value/],
    ["JSON over 1 MiB in UTF-8 only", { value: "é".repeat(MIB / 2) }, TOO_LARGE, /value/],
    ["bytes over 1 MiB", { value: tooManyBytes, encoding: "bytes" }, TOO_LARGE, /value/],
  ];

  test.each(badFields)("%s, in a set or a non-atomic mset", (_, fields, error, message) =>
    expectUnchanged(kv.all, async () => {
      await expectError(api.put(kv.at("a"), { value: 2, ...fields }), error, message);
      const items = [item("b"), { ...item("c"), ...fields }];
      await expectError(
        api.post(`${kv.path}/mset`, { items, atomic: false }),
        error,
        /^items\[1\]/,
      );
    }),
  );

  test.each<[string, string, (object | string)?, string?, (string | RegExp)?]>([
    ["PUT", "keys/a", { value: 2, if_version: 0 }, MISMATCH, "at version"],
    ["PUT", "keys/b", { value: 2, if_version: 1 }, MISMATCH, /not exist|n't exist/],
    ["DELETE", "keys/a?if_version=99", undefined, MISMATCH],
    ["DELETE", "keys/a?if_version=0", undefined, MISMATCH],
    ["DELETE", "keys/b?if_version=1", undefined, MISMATCH],
    ["DELETE", "keys/a?if_version=-1"],
    ["DELETE", "keys/a?if_version=one"],
    ["DELETE", "keys/a?if_version="],
    ["DELETE", "keys/a?ifVersion=99"],
    ["DELETE", "keys"],
    ["DELETE", "keys?prefix="],
    ["GET", "keys?limit=0"],
    ["GET", "keys?limit=ten"],
    ["GET", "keys?cursor=%21%21"],
    ["POST", "mget", {}],
    ["POST", "mget", { keys: [] }],
    ["POST", "mget", { keys: numbered(101) }],
    ["POST", "mget", { keys: ["/a"] }],
    ["POST", "mset", {}],
    ["POST", "mset", { items: [] }],
    ["POST", "mset", { items: numbered(101).map(item) }],
    ["POST", "mset", { items: [{ value: 1 }] }],
    ["POST", "mset", { items: [item("b"), item("/c")], atomic: false }],
    ["POST", "mset", { items: [item("b")], atomic: "no" }],
    ["POST", "mdelete", { keys: [] }],
    ["POST", "mdelete", { keys: ["a", ...numbered(100)] }],
    ["POST", "mdelete", { keys: ["a", ".."] }],
    ["POST", "incr", {}],
    ["POST", "incr", { key: "a", by: 1.5 }],
    ["POST", "incr", { key: "a", by: "1" }],
    ["POST", "incr", '{"key":"b","by":9223372036854775808}'],
    ["POST", "incr", { key: "a", ttl: "366d" }],
    ["POST", "expire", { key: "a" }],
    ["POST", "expire", { key: "a", ttl: 0 }],
    ["POST", "expire", { key: "b", ttl: "1h" }, "404 not_found"],
  ])("case %#: %s %s", (method, route, body, error = INVALID, message = undefined) =>
    expectUnchanged(kv.all, () =>
      expectError(api.send(method, `${kv.path}/${route}`, body), error, message),
    ),
  );
});

describe.each([
  ["GET", "keys", undefined, "kv_list"],
  ["GET", "keys/a", undefined, "kv_get"],
  ["PUT", "keys/a", { value: 2 }, "kv_set"],
  ["DELETE", "keys/a", undefined, "kv_delete"],
  ["DELETE", "keys?prefix=a", undefined, "kv_delete"],
  ["POST", "mget", { keys: ["a"] }, "kv_get"],
  ["POST", "mset", { items: [item("a")] }, "kv_set"],
  ["POST", "mdelete", { keys: ["a"] }, "kv_delete"],
  ["POST", "incr", { key: "a" }, "kv_set"],
  ["POST", "expire", { key: "a", ttl: "1h" }, "kv_set"],
])("%s %s", (method, route, body, tool) => {
  test(`needs ${tool}, and no other tool will do`, async () => {
    const kv = await newStore();
    await kv.set("a", 1);
    const others = ["kv_get", "kv_list", "kv_set", "kv_delete"].filter((other) => other !== tool);
    const wrong = await createKey(api, { group: kv.group, tools: others });
    const right = await createKey(api, { group: kv.group, tools: [tool] });
    await expectUnchanged(kv.all, () =>
      expectError(wrong.api.send(method, `${kv.path}/${route}`, body), "403 forbidden", tool),
    );
    await ok(right.api.send(method, `${kv.path}/${route}`, body), 200);
  });

  test("is refused while paused", async () => {
    const kv = await newStore();
    await kv.set("a", 1);
    await expectUnchanged(kv.all, async () => {
      await ok(api.post(`${kv.path}/pause`));
      await expectError(api.send(method, `${kv.path}/${route}`, body), "423 paused");
      await ok(api.post(`${kv.path}/resume`));
    });
  });
});

test("expire does not show the value to a key that cannot read", async () => {
  const kv = await newStore();
  await kv.set("a", "hidden-value");
  const writer = await createKey(api, { group: kv.group, tools: ["kv_set"] });
  const answer = await writer.api.post(`${kv.path}/expire`, { key: "a", ttl: "1h" });
  expect(answer.status).toBe(200);
  expect(answer.text).not.toContain("hidden-value");
  const refusal = await writer.api.post(`${kv.path}/incr`, { key: "a" });
  expect(refusal.text).not.toContain("hidden-value");
});

test("an export holds each live entry whole", async () => {
  const kv = await newStore();
  const json = '{"2":12345678901234567890,"1":1.0}';
  const first = await ok(api.put(kv.at("é/a"), `{"value":${json},"ttl":"1h"}`));
  const second = await kv.set("bytes", "AP8=", { encoding: "bytes" });
  await kv.set("expired", 1, { ttl: 1 });
  await expect.poll(() => kv.keys(), PATIENTLY).not.toContain("expired");
  const file = await openExport(api, kv.path);
  expect(file.prepare("SELECT * FROM kv ORDER BY key").all()).toEqual([
    { ...second, value: Buffer.from([0, 255]) },
    { ...first, value: json },
  ]);
});
