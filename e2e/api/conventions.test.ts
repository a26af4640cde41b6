import { once } from "node:events";
import { request } from "node:http";
import { describe, expect, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { createGroup, createKey, createPrimitive } from "@/e2e/support/fixtures";
import { THROUGH_NEXT } from "@/e2e/support/server";
import { expectError, expectUnchanged, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();
const { path } = await createPrimitive(api, "kv");
const contents = () => listAll(api, `${path}/keys?values=1`);
const refused = (send: () => any, error = "400 invalid_request", message?: string | RegExp) =>
  expectUnchanged(contents, () => expectError(send(), error, message));

describe("routing", () => {
  test("/healthz needs no key", () => ok(api.as().get("/healthz"), 200));

  test.each(["/v1", "/v1/nothing", `${path}/nothing`])("case %#: an unknown route is 404", (url) =>
    expectError(api.get(url), "404 not_found"),
  );

  test.each([
    ["PUT", "/v1/primitives"],
    ["GET", `${path}/mget`],
    ["POST", `${path}/keys/a`],
  ])("case %#: %s on a route without it is 405", (method, url) =>
    expectError(api.send(method, url), "405 method_not_allowed"),
  );

  test.each(["", "Bearer", "Bearer wrong", `Basic ${api.key}`, `Bearer ${api.key}x`])(
    "case %#: a bad Authorization header is 401",
    (authorization) => expectError(api.get("/v1/me", { authorization }), "401 unauthorized"),
  );

  test("the word Bearer may be in any case", () =>
    ok(api.get("/v1/me", { authorization: `bearer ${api.key}` })));
});

describe("bodies", () => {
  test.each(["text/plain", "application/x-www-form-urlencoded", "text/json; charset=latin1"])(
    "are UTF-8 JSON under the Content-Type %s",
    async (type) => {
      const entry = await ok(api.put(`${path}/keys/a`, '{"value":"é"}', { "content-type": type }));
      expect(entry.value).toBe("é");
    },
  );

  test("may have a BOM, white space and escaped field names", async () => {
    const body = '\ufeff {\r\n\t"v\\u0061lue" : [ 1 , 2 ] }\n';
    expect((await ok(api.put(`${path}/keys/a`, body))).value).toEqual([1, 2]);
  });

  test("an empty one is {}, and a null optional field is absent", async () => {
    await ok(api.post(`${path}/snapshots`, ""), 201);
    await refused(() => api.put(`${path}/keys/a`, ""), undefined, "value");
    const nulls = { value: 1, ttl: null, if_version: null, encoding: null };
    expect(await ok(api.put(`${path}/keys/a`, nulls))).toMatchObject({ encoding: "json" });
  });

  test.each([
    '{"value":',
    '{"value":1,}',
    '{"value":1}{}',
    '{"value":01}',
    '{"value":NaN}',
    '{"value":"\n"}',
    '{"value":"\\x"}',
    "{value:1}",
    "[]",
    "7",
    '{"value":1,"__proto__":{}}',
    Buffer.from('{"value":"\xff"}', "latin1"),
  ])("case %#: a malformed one is 400", (body) => refused(() => api.put(`${path}/keys/a`, body)));

  test("a value may be 256 levels deep and no more", async () => {
    const nested = (depth: number) => `${"[".repeat(depth)}${"]".repeat(depth)}`;
    for (const send of [
      (value: string) => api.put(`${path}/keys/deep`, `{"value":${value}}`),
      (value: string) => api.post(`${path}/mset`, `{"items":[{"key":"deep","value":${value}}]}`),
    ]) {
      await ok(send(nested(256)));
      await ok(send(`"${"[".repeat(300)}"`));
      await refused(() => send(nested(257)), undefined, /deep|nest/);
      await refused(() => send(nested(200_000)), undefined, /deep|nest/);
    }
  });

  test.each([
    ["declared", { "content-length": `${161 * 2 ** 20}` }],
    ["chunked", {}],
  ])("a %s one over 160 MiB is 413 before it ends", async (_, length) => {
    const headers = { authorization: `Bearer ${api.key}`, ...length };
    const upload = request(`${api.url}${path}/keys/a`, { method: "PUT", headers, agent: false });
    const answered = once(upload, "response");
    const spaces = Buffer.alloc(2 ** 20, " ");
    upload.write(" ");
    if (!("content-length" in length)) for (let mib = 0; mib < 160; mib++) upload.write(spaces);
    const [response] = await answered;
    upload.on("error", () => {}).destroy();
    expect(response.statusCode).toBe(413);
  });

  test("an upload that breaks off writes nothing", () =>
    expectUnchanged(contents, async () => {
      const headers = { authorization: `Bearer ${api.key}`, "content-length": 100 };
      const upload = request(`${api.url}${path}/keys/cut`, { method: "PUT", headers });
      await new Promise((sent) => upload.write('{"value":1}', sent));
      await ok(api.get("/v1/me"));
      await new Promise((closed) => upload.on("error", closed).destroy());
    }));
});

describe("queries", () => {
  test("an unknown parameter is 400, also where a route has none", async () => {
    await refused(() => api.get(`${path}/keys?prefx=a`), undefined, "prefx");
    await refused(() => api.put(`${path}/keys/a?if_version=9`, { value: 9 }), undefined, "if_ver");
  });

  // Next.js re-encodes the query before a handler sees it.
  test.skipIf(THROUGH_NEXT).each(["%zz", "%ff"])("the bad escape %s is 400", (text) =>
    refused(() => api.delete(`${path}/keys?prefix=${text}`)),
  );

  test.each([
    ...["=1", "=true", "=yes", "=", ""].map((text) => [text, true]),
    ...["=0", "=false", "=on"].map((text) => [text, false]),
  ])("the flag values%s is %s", async (text, isOn) => {
    await ok(api.put(`${path}/keys/a`, { value: 1 }));
    expect("value" in (await ok(api.get(`${path}/keys?values${text}`))).data[0]).toBe(isOn);
  });
});

describe("durations", () => {
  test.each([
    ["1s", 1],
    ["90s", 90],
    ["15m", 900],
    ["1.5h", 5400],
    ["7d", 604_800],
    ["2 days", 172_800],
    ["365d", 31_536_000],
    [45, 45],
    [1.5, 1.5],
  ])("%j is %d seconds", async (ttl, seconds) => {
    const entry = await ok(api.put(`${path}/keys/timed`, { value: 1, ttl }));
    expect(entry.expires_at - entry.updated_at).toBe(seconds * 1000);
    await ok(api.delete(`${path}/keys/timed`));
  });

  test.each(["60", "60000", "", "soon", "5 parsecs", "1h junk", "-1h", "1,5h", "1M", -1, 0, true])(
    "%j is 400",
    (ttl) => refused(() => api.put(`${path}/keys/a`, { value: 1, ttl }), undefined, "ttl"),
  );
});

describe("keys in paths", () => {
  // Next.js's router rewrites or rejects these before a handler runs.
  const mangled = ["a//b", "a/", "a\\b", "a/../b", "a/./b", "..", "/a", "a/%2E%2E/b", "%zz", "%"];
  const unmangled = ([raw]: string[]) =>
    !THROUGH_NEXT || ![...mangled, "%ff", "%ED%A0%80"].includes(raw!);

  test.each(
    [
      ["a/b/c", "a/b/c"],
      ["a%2Fb", "a/b"],
      ["a//b", "a//b"],
      ["a/", "a/"],
      ["a\\b", "a\\b"],
      ["a%252Fb", "a%2Fb"],
      ["100%25", "100%"],
      ["a+b%20c", "a+b c"],
      ["a%3Fb%23c;d", "a?b#c;d"],
      ["...", "..."],
      [".env", ".env"],
      ["__proto__", "__proto__"],
      ["e%CC%81", "e\u0301"],
      ["%C2%A0%F0%9F%98%80", "\u00a0😀"],
      ["%C3%A9".repeat(512), "é".repeat(512)],
    ].filter(unmangled),
  )("case %#: a legal key is decoded once and kept as it is", async (raw, key) => {
    expect((await ok(api.put(`${path}/keys/${raw}`, { value: raw }))).key).toBe(key);
    expect((await ok(api.post(`${path}/mget`, { keys: [key] }))).data[0].value).toBe(raw);
    expect((await ok(api.get(`${path}/keys/${raw}`))).value).toBe(raw);
    expect(await ok(api.delete(`${path}/keys/${raw}`))).toEqual({ deleted: true });
  });

  test.each(
    [
      ...["a/../b", "a/./b", "..", "a/%2E%2E/b", "a%2F..%2Fb", "/a", "%2Fa"],
      ...["%zz", "%", "%ff", "%ED%A0%80", "a%00", "a%1F", "a%7F", "a%C2%9F"],
      `${"%C3%A9".repeat(512)}x`,
    ]
      .map((raw) => [raw])
      .filter(unmangled),
  )("case %#: an illegal key is 400", async (raw) => {
    await refused(() => api.put(`${path}/keys/${raw}`, { value: 1 }));
    await refused(() => api.get(`${path}/keys/${raw}`));
    await refused(() => api.delete(`${path}/keys/${raw}`));
  });

  test.each(["", "\ud800", "a\nb", "a/.", "x".repeat(1025)])(
    "case %#: an illegal key in a body is 400",
    (key) => refused(() => api.post(`${path}/incr`, { key }), undefined, "key"),
  );
});

test("checks run in order: key, account, reach, tool, plan, pause, input, cap", async () => {
  const group = await createGroup(api, { max_bytes: 1 });
  const kv = await createPrimitive(api, "kv", group);
  const stranger = await createKey(api, { group: "default", tools: [] });
  const toolless = await createKey(api, { group, tools: [] });
  const member = await createKey(api, { group });
  const set = (caller: typeof api, body = "{") => caller.put(`${kv.path}/keys/a`, body);
  await ok(api.post(`${kv.path}/pause`));

  await expectError(set(api.as()), "401 unauthorized");
  await expectError(stranger.api.patch(kv.path, "{"), "403 forbidden");
  await expectError(set(stranger.api), "404 not_found");
  await expectError(set(toolless.api), "403 forbidden");

  await ok(api.patch("/v1/workspace", { plan: "starter" }));
  await expectError(toolless.api.post(`${kv.path}/fork`, "{"), "403 forbidden");
  await expectError(member.api.post(`${kv.path}/fork`, "{"), "403 plan_limit");
  await ok(api.patch("/v1/workspace", { plan: "enterprise" }));

  await expectError(set(member.api), "423 paused");
  await ok(api.post(`${kv.path}/resume`));
  await api.put(`${kv.path}/keys/filler`, { value: "over the cap" });
  await expectError(set(member.api), "400 invalid_request");
  await expectError(set(member.api, '{"value":1}'), "429 quota_exceeded");
});
