import fc from "fast-check";
import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { sha256, tarOf } from "@/e2e/support/content";
import { Files } from "@/e2e/support/files";
import { expectError, expectUnchanged, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();

test("a file is described by its name and content, and written by version", async () => {
  const files = await Files.create(api);
  const info = await ok(files.put("src/a.ts", "let a;", "if_version=0"));
  expect(info).toEqual({
    path: "src/a.ts",
    type: "file",
    size: 6,
    content_type: "text/plain",
    sha256: sha256("let a;"),
    version: 1,
    created_at: expect.any(Number),
    updated_at: info.created_at,
  });
  expect(await ok(files.post("stat", { path: "src/a.ts" }))).toEqual(info);
  expect(await ok(files.post("stat", { path: "src" }))).toMatchObject({ type: "dir", size: 0 });
  expect((await api.get(files.url("src/a.ts"))).headers["x-version"]).toBe("1");
  for (const stale of [
    files.put("src/a.ts", "x", "if_version=0"),
    files.post("append", { path: "src/a.ts", text: "x", if_version: 2 }),
    files.post("edit", { path: "src/a.ts", old: "a", new: "b", if_version: 2 }),
    api.delete(files.url("src/a.ts", "if_version=2&recursive")),
  ]) {
    await expectError(stale, "412 precondition_failed", "version 1");
  }
  const next = await ok(files.put("src/a.ts", "", "if_version=1"));
  expect(next).toMatchObject({ version: 2, created_at: info.created_at });

  const typed = await ok(api.put(files.url("photo"), "", { "content-type": "image/png" }));
  expect(typed.content_type).toBe("image/png");
  const renamed = await ok(files.post("move", { from: "photo", to: "photo.json" }));
  expect(renamed.content_type).toBe("application/json");
});

test("bad paths and clashes say why, and change nothing", async () => {
  const files = await Files.create(api, { "d/f": "1", g: "2" });
  const cases: [string, object, string, string][] = [
    ["mkdir", { path: "a//b" }, "400 invalid_request", "empty segment"],
    ["mkdir", { path: "a/" }, "400 invalid_request", "empty segment"],
    ["mkdir", { path: "a/../b" }, "400 invalid_request", '".."'],
    ["mkdir", { path: "g/h" }, "409 conflict", '"g" is a file'],
    ["append", { path: "d", text: "" }, "409 conflict", '"d" is a directory'],
    ["append", { path: "g", text: "\ud800" }, "400 invalid_request", "surrogate"],
    ["edit", { path: "d", old: "a", new: "" }, "409 conflict", '"d" is a directory'],
    ["edit", { path: "x", old: "a", new: "" }, "404 not_found", '"x"'],
    ["stat", { path: "x" }, "404 not_found", '"x"'],
    ["move", { from: "x", to: "y" }, "404 not_found", '"x"'],
    ["move", { from: "d", to: "d/e" }, "400 invalid_request", "inside"],
    ["move", { from: "g", to: "g", overwrite: true }, "400 invalid_request", "from"],
    ["move", { from: "g", to: "d/f" }, "409 conflict", "overwrite"],
    ["move", { from: "g", to: "d", overwrite: true }, "409 conflict", "is a directory"],
    ["move", { from: "d", to: "x".repeat(1023) }, "400 invalid_request", "1024 bytes"],
    ["grep", { pattern: "a", dir: "x" }, "404 not_found", '"x"'],
    ["grep", { pattern: "a", dir: "g" }, "409 conflict", "is a file"],
  ];
  await expectUnchanged(
    async () => [await files.list(), await files.contents()],
    async () => {
      for (const [route, body, error, message] of cases) {
        await expectError(files.post(route, body), error, message);
      }
      await expectError(api.get(files.url("d")), "409 conflict", "is a directory");
      await expectError(api.delete(files.url("d")), "409 conflict", "recursive");
      await expectError(api.get(`${files.path}/files?dir=x`), "404 not_found");
    },
  );
});

test("lists take a directory, a depth, a kind and a glob", async () => {
  const paths = [".env", "a.md", "src/a.ts", "src/lib/b.tsx", "src/lib/c.md", "src2/é.ts"];
  const files = await Files.create(api, Object.fromEntries(paths.map((path) => [path, ""])));
  await ok(files.post("mkdir", { path: "src/empty" }));
  for (const [query, expected] of Object.entries({
    "": [".env", "a.md", "src/", "src2/"],
    "dir=/": [".env", "a.md", "src/", "src2/"],
    "dir=./src/": ["src/a.ts", "src/empty/", "src/lib/"],
    "dir=src/empty": [],
    "recursive&type=file": paths,
    "recursive&type=dir": ["src/", "src/empty/", "src/lib/", "src2/"],
    "glob=*.md": ["a.md"],
    "glob=*.md&recursive": ["a.md", "src/lib/c.md"],
    "glob=**/*.{ts,tsx}": ["src/a.ts", "src/lib/b.tsx", "src2/é.ts"],
    "glob=*/?.ts": ["src/a.ts", "src2/é.ts"],
    "glob=lib/[!b]*&dir=src": ["src/lib/c.md"],
    "glob=*env": [".env"],
  })) {
    expect(await files.list(query), query).toEqual(expected);
    expect(await files.list(`${query}&limit=1`), query).toEqual(expected);
  }
  await ok(files.put("a".repeat(1000), ""));
  expect(await files.list(`glob=${"*a".repeat(100)}b`)).toEqual([]);
  const braces = api.get(`${files.path}/files?glob=${"{a,b}".repeat(40)}`);
  await expectError(braces, "400 invalid_request", "braces");
});

test("a directory too large for one transaction moves whole or not at all", async () => {
  const files = await Files.create(api, { "to/z/taken": "" });
  const names = [...Array.from({ length: 3000 }, (_, index) => `${index % 7}/${index}`), "z"];
  const tar = await tarOf(names.map((name) => ({ name, content: name })));
  await ok(api.put(`${files.path}/archive?dir=from`, tar));
  const count = async () => (await ok(api.get(`${files.path}/stats`))).items;
  await expectUnchanged(
    () => files.list("recursive&limit=1000"),
    () =>
      expectError(files.post("move", { from: "from", to: "to", overwrite: true }), "409 conflict"),
  );

  let isMoving = true;
  const move = ok(files.post("move", { from: "from", to: "moved" })).finally(() => {
    isMoving = false;
  });
  while (isMoving) expect(["from/,to/", "moved/,to/"]).toContain(`${await files.list("")}`);
  expect(await move).toMatchObject({ path: "moved", type: "dir" });
  await ok(files.post("copy", { from: "moved", to: "copy" }));
  expect(await count()).toBe(6003);
  expect(await ok(api.delete(files.url("moved", "recursive")))).toEqual({ deleted: 3001 });
  expect(await files.text("copy/3/2999")).toBe("3/2999");
  const { data } = await ok(api.get(`${files.path}/audit?target=moved/0/7`));
  expect(data.map(({ action }) => action)).toEqual(["fs.delete", "fs.move"]);
});

/** Files' texts by path, and an empty text for each directory made by mkdir, by path and slash. */
type Model = Map<string, string>;

function under(model: Model, path: string): string[] {
  return [...model.keys()].filter((key) => key === path || key.startsWith(`${path}/`));
}

/** The model after a call, or nothing if the call must fail. */
function predict(before: Model, { verb, path, to, flag }, text: string): Model | undefined {
  const model = new Map(before);
  const keys = under(before, path);
  if (verb === "put") model.set(path, text);
  else if (verb === "append") model.set(path, (before.get(path) ?? "") + text);
  else if (verb === "mkdir") model.set(`${path}/`, "");
  else if (verb === "delete") {
    if (!flag && keys.some((key) => key.length > path.length + 1)) return undefined;
    for (const key of keys) model.delete(key);
  } else {
    if (`${to}/`.startsWith(`${path}/`) || path.startsWith(`${to}/`)) return undefined;
    if (keys.length === 0 || (!flag && under(before, to).length > 0)) return undefined;
    for (const key of keys) model.set(to + key.slice(path.length), before.get(key)!);
    if (verb === "move") for (const key of keys) model.delete(key);
  }
  const isTree = [...model.keys()].every(
    (key) => key.endsWith("/") || under(model, key).length === 1,
  );
  return isTree ? model : undefined;
}

test("random calls leave what a simple model predicts", async () => {
  const path = fc
    .array(fc.constantFrom("a", "a.b"), { minLength: 1, maxLength: 3 })
    .map((names) => names.join("/"));
  const verb = fc.constantFrom("put", "put", "append", "mkdir", "delete", "move", "copy");
  const calls = fc.array(fc.record({ verb, path, to: path, flag: fc.boolean() }), {
    minLength: 30,
    maxLength: 40,
  });
  const property = fc.asyncProperty(calls, async (calls) => {
    const files = await Files.create(api);
    let model: Model = new Map();
    for (const [step, call] of calls.entries()) {
      const { verb, path, to, flag } = call;
      const text = `${step};`.repeat(flag ? 1 : 20_000);
      const body = { append: { path, text }, mkdir: { path } }[verb as string];
      const { status } = await (verb === "put"
        ? files.put(path, text)
        : verb === "delete"
          ? api.delete(files.url(path, `recursive=${flag}`))
          : files.post(verb, body ?? { from: path, to, overwrite: flag }));
      const predicted = predict(model, call, text);
      expect(predicted ? [200] : [400, 404, 409]).toContain(status);
      model = predicted ?? model;
    }
    const keys = [...model.keys()];
    const dirs = keys.flatMap((key) =>
      [...key.matchAll(/\//g)].map(({ index }) => key.slice(0, index + 1)),
    );
    expect(await files.list("recursive&limit=2")).toEqual([...new Set([...keys, ...dirs])].sort());
    const texts = [...model].filter(([key]) => !key.endsWith("/"));
    expect(await files.contents()).toEqual(Object.fromEntries(texts));
    expect(await ok(api.get(`${files.path}/stats`))).toMatchObject({
      items: texts.length,
      size_bytes: [...model].flat().join("").length,
    });
  });
  await fc.assert(property, { seed: 7, numRuns: 15 });
});
