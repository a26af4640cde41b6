import { randomBytes } from "node:crypto";
import { describe, expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { beginUpload, download, exportedObjects, sha256 } from "@/e2e/support/content";
import { openExport } from "@/e2e/support/export";
import { createGroup, createKey, createPrimitive, fork } from "@/e2e/support/fixtures";
import { THROUGH_NEXT } from "@/e2e/support/server";
import { expectError, PATIENTLY, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();
const newStore = (group?: string) => createPrimitive(api, "storage", group);

test("an object keeps its type and metadata until it is replaced", async () => {
  const url = `${(await newStore()).path}/objects/a/b.png`;
  const utf8 = Buffer.from("Zoë 日本").toString("latin1");
  const headers = { "content-type": "text/csv", "X-Meta-Owner": utf8, "x-meta-__proto__": "é" };
  const info = await ok(api.put(url, Buffer.from("a,b"), headers));
  expect(info).toEqual({
    key: "a/b.png",
    size: 3,
    content_type: "text/csv",
    etag: `"${sha256("a,b")}"`,
    sha256: sha256("a,b"),
    metadata: { owner: "Zoë 日本", ["__proto__"]: "é" },
    created_at: expect.any(Number),
    updated_at: info.created_at,
  });
  for (const size of [3, 100_000]) {
    await ok(api.put(url, Buffer.alloc(size), headers));
    const read = await api.get(url);
    expect(read.headers["content-type"]).toBe("text/csv");
    // Next.js encodes a header's bytes a second time.
    if (!THROUGH_NEXT) expect(read.headers["x-meta-owner"]).toBe(utf8);
  }

  const curl = { "content-type": "application/x-www-form-urlencoded" };
  const again = await ok(api.put(url, "", curl));
  expect(again).toMatchObject({ content_type: "image/png", created_at: info.created_at });
  expect(again.metadata).toEqual({});
  await ok(api.put(url, "", { "x-meta-a": "x".repeat(8191) }));
  await expectError(api.put(url, "", { "x-meta-a": "x".repeat(8192) }), "413 payload_too_large");
  expect(await ok(api.delete(url))).toEqual({ deleted: true });
  expect(await ok(api.delete(url))).toEqual({ deleted: false });
});

test("of racing conditional writes, exactly one wins", async () => {
  const url = `${(await newStore()).path}/objects/lock`;
  async function race(headers) {
    const puts = Array.from({ length: 8 }, () => api.put(url, randomBytes(70_000), headers));
    const answers = await Promise.all(puts);
    expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(7).fill(412)]);
    const winner = answers.find(({ status }) => status === 200)!.body;
    expect(sha256(await download(api, url))).toBe(winner.sha256);
    return winner;
  }
  await expectError(api.put(url, "x", { "if-match": "*" }), "412 precondition_failed");
  const first = await race({ "if-none-match": "*" });
  const second = await race({ "if-match": first.etag });
  await expectError(api.delete(url, { "if-match": first.etag }), "412 precondition_failed");
  expect(await ok(api.delete(url, { "if-match": second.sha256 }))).toEqual({ deleted: true });
});

test("a list rolls keys up by a delimiter, over pages", async () => {
  const { path } = await newStore();
  for (const key of ["a", "a/1", "a/2/x", "a/3", "b/1"]) {
    await ok(api.put(`${path}/objects/${key}`, key));
  }
  async function list(query: string) {
    const { data, prefixes, next_cursor } = await ok(api.get(`${path}/objects?${query}`));
    return [data.map(({ key }) => key), prefixes, next_cursor];
  }
  expect(await list("prefix=b")).toEqual([["b/1"], [], null]);
  expect(await list("delimiter=/")).toEqual([["a"], ["a/", "b/"], null]);
  const [keys, prefixes, cursor] = await list("prefix=a/&delimiter=/&limit=2");
  expect([keys, prefixes]).toEqual([["a/1"], ["a/2/"]]);
  expect(await list(`prefix=a/&delimiter=/&cursor=${cursor}`)).toEqual([["a/3"], [], null]);
});

test("an export holds every object's bytes", async () => {
  const { path } = await newStore();
  const contents = { empty: randomBytes(0), large: randomBytes(3_000_000), small: randomBytes(9) };
  for (const [key, bytes] of Object.entries(contents)) {
    await ok(api.put(`${path}/objects/${key}`, bytes, { "x-meta-name": key }));
  }
  const rows = exportedObjects(await openExport(api, path));
  expect(rows.map((row) => ({ ...row, bytes: sha256(row.bytes) }))).toMatchObject(
    Object.entries(contents).map(([key, bytes]) => ({
      key,
      size: bytes.length,
      metadata: `{"name":"${key}"}`,
      bytes: sha256(bytes),
    })),
  );
});

describe("signed URLs", () => {
  const anyone = api.as();

  async function sign(path: string, fields: object, signer = api): Promise<string> {
    const { url } = await ok(signer.post(`${path}/sign`, { key: "a", method: "GET", ...fields }));
    expect(url.startsWith(`${api.url}${path}/objects/`)).toBe(true);
    return url.slice(api.url.length);
  }

  test.each(["a/b c.txt", "é?#%+&\\😀", "a//b/"])("upload and download %s", async (key) => {
    const { path } = await newStore();
    const put = await fetch(api.url + (await sign(path, { key, method: "PUT" })), {
      method: "PUT",
      body: "hello",
      headers: { origin: "https://app.example" },
    });
    expect(await put.json()).toMatchObject({ key, size: 5 });
    const get = await fetch(api.url + (await sign(path, { key })), {
      headers: { range: "bytes=1-" },
    });
    expect(await get.text()).toBe("ello");
    for (const { headers } of [put, get]) {
      expect(headers.get("access-control-allow-origin")).toBe("*");
      expect(headers.get("cross-origin-resource-policy")).toBe("cross-origin");
    }
  });

  test("only signed requests are open to other origins", async () => {
    const { path } = await newStore();
    const preflight = await anyone.send("OPTIONS", await sign(path, { method: "PUT" }));
    expect(preflight.status).toBe(204);
    expect(preflight.headers["access-control-allow-methods"]).toContain("PUT");
    for (const method of ["OPTIONS", "PUT", "GET"]) {
      const { headers } = await api.send(method, `${path}/objects/a`);
      expect(headers["access-control-allow-origin"]).toBeUndefined();
    }
  });

  test("one is good for its primitive, key and method, to the letter", async () => {
    const store = await newStore();
    for (const key of "ab") await ok(api.put(`${store.path}/objects/${key}`, key));
    const copy = await fork(api, store);
    const get = await sign(store.path, {});
    const put = await sign(store.path, { method: "PUT", max_bytes: 5 });
    expect((await anyone.send("HEAD", get)).status).toBe(200);
    for (const [method, url] of [
      ["PUT", get],
      ["DELETE", get],
      ["GET", put],
      ["GET", get.replace("/a?", "/b?")],
      ["GET", get.replace("/a?", "?")],
      ["GET", get.replace(store.id, copy.id)],
      ["GET", get.replace("expires=1", "expires=2")],
      ["GET", get.replace(/&signature.*/, "")],
      ["GET", get.slice(0, -1)],
      ["GET", `${get}&snapshot=old`],
      ["PUT", put.replace("max_bytes=5", "max_bytes=50")],
      ["PUT", put.replace("&max_bytes=5", "")],
    ] as const) {
      await expectError(anyone.send(method, url), "403 forbidden", "signed URL");
    }
    expect((await anyone.get(get)).text).toBe("a");
  });

  test("max_bytes, caps and a pause apply, and the signer is audited", async () => {
    const group = await createGroup(api, { max_bytes: 100 });
    const { path } = await newStore(group);
    const signer = await createKey(api, { group, tools: ["storage_write"] });
    const small = await sign(path, { method: "PUT", max_bytes: 5 }, signer.api);
    await expectError(anyone.put(small, "123456"), "413 payload_too_large");
    const chunked = beginUpload(anyone, small);
    chunked.body.end("123456");
    expect(await chunked.status).toBe(413);
    const any = await sign(path, { method: "PUT" }, signer.api);
    await expectError(anyone.put(any, "x".repeat(200)), "429 quota_exceeded");
    await ok(anyone.put(small, "12345"));
    expect((await ok(api.get(`${path}/audit?action=storage.put`))).data).toMatchObject([
      { actor: { id: signer.id }, targets: ["a"] },
    ]);
    const read = { key: "a", method: "GET" };
    await expectError(signer.api.post(`${path}/sign`, read), "403 forbidden", "storage_read");
    await ok(api.post(`${path}/pause`));
    await expectError(anyone.put(small, "1"), "423 paused");
  });

  test("one ends with its time, its key, or its key's tool", async () => {
    const { path, group } = await newStore();
    await ok(api.put(`${path}/objects/a`, "a"));
    const brief = await sign(path, { expires_in: "1s" });
    for (const end of [
      (url) => api.patch(url, { disabled: true }),
      (url) => api.patch(url, { tools: ["storage_write"] }),
      (url) => api.delete(url),
    ]) {
      const signer = await createKey(api, { group });
      const url = await sign(path, {}, signer.api);
      await ok(anyone.get(url));
      await ok(end(`/v1/api-keys/${signer.id}`));
      await expectError(anyone.get(url), "403 forbidden");
    }
    await expect.poll(async () => (await anyone.get(brief)).text, PATIENTLY).toContain("expired");
    const tooLong = { key: "a", method: "GET", expires_in: "169h" };
    await expectError(api.post(`${path}/sign`, tooLong), "400 invalid_request", "expires_in");
  });

  test("behind a proxy, one has the proxy's address", async () => {
    const { path } = await newStore();
    const proxied = { "x-forwarded-proto": "https", "x-forwarded-host": "state.example" };
    const { url } = await ok(api.post(`${path}/sign`, { key: "a", method: "GET" }, proxied));
    expect(new URL(url).origin).toBe("https://state.example");
  });
});
