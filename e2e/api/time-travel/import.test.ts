import { randomBytes } from "node:crypto";
import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { drivers } from "@/e2e/support/drivers";
import { createGroup, createPrimitive } from "@/e2e/support/fixtures";
import { expectError, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();

const exportOf = async (path: string) => (await api.get(`${path}/export`)).bytes;
const fileOf = (sql: string) => new Database(":memory:").exec(sql).serialize();

async function imported(type: string, file: Buffer) {
  const { path } = await createPrimitive(api, type);
  await ok(api.post(`${path}/import`, file), 200);
  return path;
}

async function expectRefused(
  type: string,
  file: Buffer | string,
  error: string,
  message?: string,
  group?: string,
) {
  const { path } = await createPrimitive(api, type, group);
  await expectError(api.post(`${path}/import`, file), error, message);
  expect(await ok(api.get(`${path}/stats`))).toMatchObject({ items: 0, size_bytes: 0 });
}

describe.each(drivers.filter(({ readExport }) => readExport))(
  "$type",
  async ({ type, write, read }) => {
    const source = await createPrimitive(api, type);
    for (const name of "abc") await ok(write(api, source.path, name, name.repeat(30_000)));
    const file = await exportOf(source.path);

    test("an export fills an empty primitive, and only an empty one", async () => {
      const { path } = await createPrimitive(api, type);
      const { items, size_bytes } = await ok(api.get(`${source.path}/stats`));
      expect(await ok(api.post(`${path}/import`, file), 200)).toMatchObject({ items, size_bytes });
      expect(await read(api, path)).toEqual(await read(api, source.path));
      await expectError(api.post(`${path}/import`, file), "409 conflict", "empty");
    });

    test("a damaged file or a cap leaves it empty", async () => {
      const damaged = [
        "",
        "key,value\n",
        file.subarray(0, 50),
        file.subarray(0, file.length / 2),
        file.subarray(0, -100),
        Buffer.from(file).fill(255, 16, 100),
        Buffer.from(file).fill(255, 4096),
      ];
      for (const body of damaged) await expectRefused(type, body, "400 invalid_request");
      await expectRefused(
        type,
        file,
        "429 quota_exceeded",
        undefined,
        await createGroup(api, { max_bytes: 50_000 }),
      );
    });
  },
);

test("entries keep their exact values, versions and times", async () => {
  const { path } = await createPrimitive(api, "kv");
  await ok(api.put(`${path}/keys/json`, '{"value":{"2":12345678901234567890,"1":1.0},"ttl":"1h"}'));
  await ok(api.put(`${path}/keys/%F0%9F%A6%80`, { value: null }));
  const copy = await imported("kv", await exportOf(path));
  expect((await api.get(`${copy}/keys?values=1`)).text).toBe(
    (await api.get(`${path}/keys?values=1`)).text,
  );
  expect(await ok(api.put(`${copy}/keys/next`, { value: 1 }))).toMatchObject({ version: 3 });
});

test("objects keep their bytes, types and metadata", async () => {
  const { path } = await createPrimitive(api, "storage");
  const content = randomBytes(3_000_000);
  await ok(
    api.put(`${path}/objects/large`, content, { "content-type": "image/png", "x-meta-by": "me" }),
  );
  await ok(api.put(`${path}/objects/empty`, ""));
  const copy = await imported("storage", await exportOf(path));
  expect(await listAll(api, `${copy}/objects`)).toEqual(await listAll(api, `${path}/objects`));
  expect((await api.get(`${copy}/objects/large`)).bytes.equals(content)).toBe(true);
});

test.each(["", "PRAGMA encoding = 'UTF-16le';", "PRAGMA page_size = 512;"])(
  "a table made by hand will do: %s",
  async (setting) => {
    const file = fileOf(`${setting} CREATE TABLE KV (Key, Value, expires_at, note);
    INSERT INTO kv VALUES ('é', ' [1, 2] ', NULL, 'x'), ('bytes', x'00ff', NULL, NULL), ('expired', '1', 5, NULL)`);
    expect(await listAll(api, `${await imported("kv", file)}/keys?values=1`)).toMatchObject([
      { key: "bytes", encoding: "bytes" },
      { key: "é", value: [1, 2] },
    ]);
  },
);

test.each([
  ["('a', '1'), ('b', 'not json')", "row 2"],
  ["('a', '1'), ('a', '2')", "twice"],
  ["('a', '1,\"x\":2')", "valid JSON"],
  ["('a', NULL)", "value"],
  ["('a/../b', '1')", "key"],
])("the rows %s are refused with the reason", async (rows, reason) => {
  await expectRefused(
    "kv",
    fileOf(`CREATE TABLE kv (key, value); INSERT INTO kv VALUES ${rows}`),
    "400 invalid_request",
    reason,
  );
});

test("another type's file, a view and missing chunks are refused", async () => {
  const { path } = await createPrimitive(api, "storage");
  await ok(api.put(`${path}/objects/a`, "content"));
  const file = await exportOf(path);
  await expectRefused("kv", file, "400 invalid_request", 'table "kv"');
  await expectRefused(
    "kv",
    fileOf("CREATE VIEW kv AS SELECT 'a' AS key, '1' AS value"),
    "400 invalid_request",
    'table "kv"',
  );
  for (const damage of [
    "DELETE FROM object_chunks",
    "UPDATE object_chunks SET data = CAST('CONTENT' AS BLOB)",
  ]) {
    await expectRefused(
      "storage",
      new Database(file).exec(damage).serialize(),
      "400 invalid_request",
      'object "a"',
    );
  }
  await expectRefused("fs", file, "400 wrong_type");
});
