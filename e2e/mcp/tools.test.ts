import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { runCli } from "@/e2e/support/cli";
import { ok } from "@/e2e/support/client";
import { createGroup, createKey, createPrimitive } from "@/e2e/support/fixtures";
import {
  connectMcp,
  toolError,
  toolJson,
  toolsOfConfiguration,
  toolTexts,
} from "@/e2e/support/mcp";
import { ROOT } from "@/e2e/support/server";
import { expectError, ownServer, useServer } from "@/e2e/support/vitest";
import { PRIMITIVE_TYPES, TOOLS } from "@/lib/core/tools";
import { CATALOG } from "@/lib/mcp/catalog";

const server = await useServer();
const { api, url, accountKey } = server;

describe.each([
  { transport: "http", era: "2025" },
  { transport: "http", era: "2026" },
  { transport: "stdio", era: "2025" },
  { transport: "stdio", era: "2026" },
] as const)("over $transport, in the $era protocol", async (options) => {
  const group = await createGroup(api);
  const key = await createKey(api, { group });
  const mcp = await connectMcp(url, key.key, options);
  afterAll(() => mcp.close());
  const call = (name: string, input: object) => toolJson(mcp, name, input);
  // One name for all seven: a tool knows which type it is for.
  const primitive = "main";
  const paths: Record<string, string> = {};
  for (const type of PRIMITIVE_TYPES) {
    paths[type] =
      `/v1/primitives/${(await call("primitive_create", { type, name: primitive })).id}`;
  }

  test("lists every tool, with a valid schema and true hints", async () => {
    const { tools } = await mcp.listTools();
    expect(tools.map(({ name }) => name)).toEqual(["primitive_list", ...TOOLS]);
    for (const { inputSchema } of tools)
      expect(new Ajv2020().validateSchema(inputSchema)).toBe(true);
    const ttl = tools.find(({ name }) => name === "kv_set")!.inputSchema.properties!.ttl as object;
    expect([5, "1h", null, true].map((value) => new Ajv2020().validate(ttl, value))).toEqual([
      true,
      true,
      true,
      false,
    ]);
    const named = (hint: "readOnlyHint" | "destructiveHint", value: boolean) =>
      tools.filter(({ annotations }) => annotations![hint] === value).map(({ name }) => name);
    const readers = [
      "primitive_list",
      "kv_get",
      "kv_list",
      "db_query",
      "fs_read",
      "memory_recall",
      "vault_list",
      "vault_read",
      "storage_read",
    ];
    expect(named("readOnlyHint", true)).toEqual(readers);
    expect(named("destructiveHint", false).sort()).toEqual(
      [...readers, "primitive_create", "queue_send"].sort(),
    );
  });

  test("finds the group's primitives", async () => {
    const { data } = await call("primitive_list", {});
    expect(data.map(({ type }: any) => type)).toEqual(PRIMITIVE_TYPES);
  });

  test("kv", async () => {
    const key = "a//b %2F+é?";
    await call("kv_set", { primitive, key, value: { text: "x\u2028y" } });
    expect((await ok(api.get(`${paths.kv}/keys/${encodeURIComponent(key)}`))).value).toEqual({
      text: "x\u2028y",
    });
    await call("kv_set", { primitive, key: "null", value: null, ttl: "1h" });
    expect(await call("kv_get", { primitive, key: "null", snapshot: null })).toMatchObject({
      value: null,
    });
    const { data } = await call("kv_list", { primitive, prefix: "a//b %2F+", values: true });
    expect(data).toMatchObject([{ key, value: { text: "x\u2028y" } }]);
    await call("kv_delete", { primitive, key });
    expect((await toolError(mcp, "kv_get", { primitive, key })).code).toBe("not_found");
  });

  test("db, where db_query never writes", async () => {
    await call("db_execute", {
      primitive,
      operation: "db.exec",
      sql: "create table t(n); insert into t values (1)",
    });
    await call("db_execute", { primitive, sql: "insert into t values (?)", params: [2] });
    const refusal = await toolError(mcp, "db_query", { primitive, sql: "delete from t" });
    expect(refusal).toEqual({ code: "forbidden", message: expect.stringContaining("db_execute") });
    await call("db_branch", { primitive, name: "trial" });
    await call("db_execute", { primitive, branch: "trial", sql: "delete from t" });
    expect((await call("db_query", { primitive, sql: "select n from t" })).rows).toEqual([
      [1],
      [2],
    ]);
  });

  test("fs", async () => {
    const path = "src/é.txt";
    await call("fs_write", { primitive, path, content: "one\ntwo\n" });
    await call("fs_write", { primitive, operation: "fs.edit", path, old: "two", new: "2" });
    expect((await toolTexts(mcp, "fs_read", { primitive, path, lines: "2" }))[0]).toBe("2\n");
    expect(
      (await call("fs_read", { primitive, operation: "fs.grep", pattern: "one" })).data,
    ).toMatchObject([{ path }]);
    await call("fs_write", { primitive, path: "src/empty", content: "" });
    expect((await toolTexts(mcp, "fs_read", { primitive, path: "src/empty" }))[0]).toBe("");
    expect(await call("fs_delete", { primitive, path: "src", recursive: true })).toEqual({
      deleted: 2,
    });
  });

  test("queue", async () => {
    const queue = { primitive, queue: "mail" };
    await call("queue_send", { ...queue, jobs: [{ body: { to: "ada" } }, { body: 2 }] });
    const [job] = (await call("queue_receive", queue)).data;
    expect(job.body).toEqual({ to: "ada" });
    await call("queue_receive", { ...queue, operation: "queue.ack", receipts: [job.receipt] });
    expect(await call("queue_receive", { ...queue, operation: "queue.count" })).toMatchObject({
      ready: 1,
      leased: 0,
    });
    await call("queue_manage", { ...queue, operation: "queue.purge" });
    expect((await call("queue_receive", queue)).data).toEqual([]);
  });

  test("a cancelled wait ends, and takes no job", async () => {
    const queue = { primitive, queue: "idle" };
    const wait = { name: "queue_receive", arguments: { ...queue, wait: "20s" } };
    const cancellation = new AbortController();
    const waiting = mcp.callTool(wait, { signal: cancellation.signal });
    // Round trips, so that the wait has begun before it is cancelled, and has ended before the send.
    const settle = async () => {
      for (let trip = 0; trip < 10; trip++) await call("primitive_list", {});
    };
    await settle();
    cancellation.abort();
    await expect(waiting).rejects.toThrow();
    await settle();
    await call("queue_send", { ...queue, jobs: [{ body: 1 }] });
    await settle();
    expect((await call("queue_receive", queue)).data).toMatchObject([{ body: 1, attempts: 1 }]);
  });

  test("memory", async () => {
    const memories = [{ text: "Ada drinks tea", tags: ["ada"] }, { text: "Bo rides a bike" }];
    await call("memory_remember", { primitive, memories });
    const [best] = (await call("memory_recall", { primitive, query: "who likes tea?" })).data;
    expect(best.text).toBe("Ada drinks tea");
    const list = { primitive, operation: "memory.list", filter: { tags: ["ada"] } };
    expect((await call("memory_recall", list)).data).toMatchObject([{ id: best.id }]);
    await call("memory_forget", { primitive, ids: [best.id] });
    expect((await call("memory_recall", list)).data).toEqual([]);
  });

  test("vault, which still needs a grant", async () => {
    const secret = { primitive, name: "api/token" };
    await call("vault_write", { ...secret, value: "hunter2" });
    expect((await call("vault_list", { primitive })).data).toMatchObject([{ name: "api/token" }]);
    expect((await toolError(mcp, "vault_read", secret)).code).toBe("forbidden");
    await ok(
      api.post(`${paths.vault}/grants`, { api_key: key.id, secret: "api/token", expires_in: "1h" }),
    );
    expect((await call("vault_read", secret)).value).toBe("hunter2");
  });

  test("storage", async () => {
    const object = { primitive, key: "bin/x" };
    await call("storage_write", {
      ...object,
      content: "AP8B",
      encoding: "base64",
      content_type: "a/b",
    });
    const [content, facts] = await toolTexts(mcp, "storage_read", object);
    expect([content, JSON.parse(facts!)]).toMatchObject([
      "AP8B",
      { encoding: "base64", "content-type": "a/b" },
    ]);
    const again = await toolError(mcp, "storage_write", {
      ...object,
      content: "",
      if_none_match: "*",
    });
    expect(again.code).toBe("precondition_failed");
    const sign = { ...object, operation: "storage.sign" };
    const signed = await call("storage_read", { ...sign, method: "GET" });
    expect([...new Uint8Array(await (await fetch(signed.url)).arrayBuffer())]).toEqual([0, 255, 1]);
    expect((await toolError(mcp, "storage_read", { ...sign, method: "PUT" })).code).toBe(
      "forbidden",
    );
    expect(await call("storage_delete", object)).toEqual({ deleted: true });
  });

  test("snapshots, checkpoints, forks and merges", async () => {
    expect(await toolError(mcp, "primitive_snapshot", { primitive })).toMatchObject({
      code: "conflict",
      message: expect.stringContaining('"kv:main"'),
    });
    const step = async () => (await call("kv_get", { primitive, key: "step" })).value;
    await call("kv_set", { primitive, key: "step", value: 1 });
    await call("primitive_snapshot", { primitive: "kv:main", name: "one" });
    await call("primitive_fork", { primitive: "kv:main", name: "trial" });
    await call("kv_set", { primitive: "trial", key: "step", value: 2 });
    await call("primitive_fork", {
      primitive: "kv:main",
      operation: "primitive.merge",
      fork: "trial",
    });
    expect(await step()).toBe(2);
    await call("primitive_snapshot", { operation: "checkpoint.create", name: "two" });
    await call("primitive_snapshot", {
      primitive: "kv:main",
      operation: "primitive.restore",
      snapshot: "one",
    });
    expect(await step()).toBe(1);
    await call("primitive_snapshot", { operation: "group.restore", checkpoint: "two" });
    expect(await step()).toBe(2);
  });

  test("bad input gets the API's own error", async () => {
    for (const body of [
      { value: 1, ttl: "soon" },
      { value: 1, tll: 5 },
      {},
      { value: 1, if_version: 7 },
    ]) {
      const { error } = (await api.put(`${paths.kv}/keys/k`, body)).body;
      expect(await toolError(mcp, "kv_set", { primitive, key: "k", ...body })).toEqual(error);
    }
    const { error } = (await api.post(`${paths.db}/query`, { sql: "selec 1" })).body;
    expect(await toolError(mcp, "db_query", { primitive, sql: "selec 1" })).toEqual(error);
    for (const [name, input, message] of [
      ["kv_get", { key: "k" }, "primitive: is required"],
      ["kv_get", { primitive }, "key: is required"],
      ["kv_get", { primitive, key: 5 }, "key: must be a string"],
      ["kv_get", { primitive, key: "\ud800" }, "key: must not contain a lone surrogate"],
      ["kv_get", { primitive, operation: "kv.set" }, "operation: must be one of kv.get, kv.mget"],
      ["kv_get", { primitive: "nope", key: "k" }, "primitive_list shows"],
      ["kv_get", { primitive: "db:main", key: "k" }, "is for type kv"],
      ["kv_list", { primitive, prefx: "a" }, 'unknown query parameter "prefx"'],
      ["kv_list", { primitive, signer: "a" }, "signed URL"],
      [
        "fs_write",
        { primitive, path: "p", content: "%", encoding: "base64" },
        "content: must be base64",
      ],
    ] as const) {
      expect((await toolError(mcp, name, input)).message).toContain(message);
    }
    await expect(mcp.callTool({ name: "nope" })).rejects.toThrow('there is no tool "nope"');
  });

  test("a key sees only its tools, and its calls are checked and audited", async () => {
    const { id, name, path } = await createPrimitive(api, "fs", group);
    const foreign = await createPrimitive(api, "fs");
    const writer = await createKey(api, { group, tools: ["fs_write"] });
    const limited = await connectMcp(url, writer.key, options);
    onTestFinished(() => limited.close());
    const { tools } = await limited.listTools();
    expect(tools.map((tool) => tool.name)).toEqual(["primitive_list", "fs_write"]);
    expect(tools[1]!.inputSchema.properties!.operation).toMatchObject({
      enum: ["fs.write", "fs.append", "fs.mkdir"],
    });

    const write = { primitive: id, path: "a", content: "x" };
    await toolJson(limited, "fs_write", write);
    expect(await toolError(limited, "fs_read", { primitive: name, path: "a" })).toEqual(
      (await writer.api.get(`${path}/files/a`)).body.error,
    );
    const { data } = await ok(api.get(`${path}/audit?actor=${writer.id}`));
    const [overRest, overMcp, written] = data.map(
      ({ id, at, time, created_at, ...entry }: any) => entry,
    );
    expect(overMcp).toEqual(overRest);
    expect(written.action).toBe("fs.write");

    const codeFor = async (primitive: string) =>
      (await toolError(limited, "fs_write", { ...write, primitive })).code;
    expect(await codeFor(foreign.id)).toBe("not_found");
    expect(await codeFor(foreign.name)).toBe("not_found");
    expect(await codeFor(`default/${foreign.name}`)).toBe("forbidden");
    await ok(api.post(`${path}/pause`));
    expect(await codeFor(name)).toBe("paused");
    await ok(api.delete(`/v1/api-keys/${writer.id}`));
    await expect(codeFor(name)).rejects.toThrow();
  });

  test("an account key reaches another group by name", async () => {
    const owner = await connectMcp(url, accountKey, options);
    onTestFinished(() => owner.close());
    const found = await toolJson(owner, "primitive_list", {
      operation: "primitive.get",
      primitive: `${group}/db:main`,
    });
    expect(`/v1/primitives/${found.id}`).toBe(paths.db);
  });
});

test("every route that a tool opens is offered, or left out on purpose", async () => {
  const { paths } = await ok(api.get("/v1/openapi.json"));
  const offered = Object.values(CATALOG).flatMap(({ operations }) => operations);
  const leftOut = Object.values<any>(paths)
    .flatMap((methods) => Object.values<any>(methods))
    .filter((operation) =>
      Object.values<any>(operation["x-tools"]).some(({ all, any }) => all.length > 0 || any),
    )
    .map(({ operationId }) => operationId)
    .filter((name) => !offered.includes(name));
  expect(leftOut.sort()).toEqual([
    "fs.export",
    "fs.unpack",
    "primitive.export",
    "primitive.import",
    "primitive.watch",
  ]);
});

test("the endpoint takes only a POST with a key", async () => {
  const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
  await expectError(api.as().post("/mcp", ping), "401 unauthorized");
  await expectError(api.get("/mcp"), "405 method_not_allowed");
  const { headers } = await api.as().post("/v1/session", { key: accountKey }, { origin: url });
  const cookie = headers["set-cookie"]![0]!.split(";")[0]!;
  await ok(api.as().get("/v1/me", { cookie }));
  await expectError(api.as().post("/mcp", ping, { cookie, origin: url }), "401 unauthorized");
  await expectError(
    api.post("/mcp", ping, { origin: "https://elsewhere.example" }),
    "403 forbidden",
  );
});

test("large integers keep every digit, in and out of the bridge", async () => {
  const { id } = await createPrimitive(api, "kv");
  const value = '{"2":9007199254740993,"1":0.10000000000000000001}';
  const send = async (name: string, more: string) => {
    const params = `{"name":"${name}","arguments":{"primitive":"${id}","key":"n"${more}}}`;
    const input = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${params}}\r\n`;
    return JSON.parse((await runCli(server, ["mcp"], { input })).stdout).result.content[0].text;
  };
  await send("kv_set", `,"value":${value}`);
  expect(await send("kv_get", "")).toContain(`"value":${value}`);
});

test("the bridge says what is wrong with a line, a key or the server", async () => {
  const input = '{"jsonrpc":"2.0","id":7,"method":"ping"}\n';
  const answerTo = async (options: object) =>
    JSON.parse((await runCli(server, ["mcp"], { input, ...options })).stdout);
  expect(await answerTo({ input: "{\n" })).toMatchObject({ id: null, error: { code: -32700 } });
  expect(await answerTo({ env: { PRIMITIVES_API_KEY: "wrong" } })).toMatchObject({
    id: 7,
    error: { message: expect.stringContaining("the API key is unknown") },
  });
  const stopped = ownServer();
  await stopped.start();
  await stopped.stop();
  const { error } = await answerTo({ env: { PRIMITIVES_URL: stopped.url } });
  expect(error.message).toContain("primitives serve");
});

test("the manual's configurations connect, and its table lists what each tool offers", async () => {
  const page = await readFile(join(ROOT, "docs/mcp.md"), "utf8");
  const filled = page.replaceAll("http://127.0.0.1:3000", url).replaceAll("<key>", accountKey);
  const samples = [...filled.matchAll(/```json\n(.*?)```/gs)];
  expect(samples).toHaveLength(2);
  for (const [, json] of samples)
    expect(await toolsOfConfiguration(json!)).toHaveLength(TOOLS.length + 1);
  for (const [name, { operations }] of Object.entries(CATALOG)) {
    expect(page.replace(/`| (?= )/g, "")).toContain(`| ${name} | ${operations.join(", ")} |`);
  }
});
