import { describe, expect, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { drivers } from "@/e2e/support/drivers";
import {
  createGroup,
  createKey,
  createPrimitive,
  fork,
  type Primitive,
  snapshot,
} from "@/e2e/support/fixtures";
import { expectError, expectUnchanged, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();

const TOOLS: Record<string, string[]> = {
  kv: ["kv_get", "kv_set", "kv_delete"],
  fs: ["fs_read", "fs_write", "fs_delete"],
  storage: ["storage_read", "storage_write", "storage_delete"],
  memory: ["memory_recall", "memory_remember", "memory_forget"],
};

const merge = (source: Primitive, copy: Primitive, fields = {}, caller = api) =>
  caller.post(`${source.path}/merge`, { fork: copy.id, ...fields });

describe.each(drivers.filter(({ type }) => type in TOOLS))(
  "$type",
  ({ type, write, read, remove }) => {
    async function forked(group?: string) {
      const source = await createPrimitive(api, type, group);
      const ids: Record<string, string> = {};
      for (const name of "abc")
        ids[name] = (await ok(write(api, source.path, name, "base"))).data?.[0].id ?? name;
      const change = ({ path }: Primitive, name: string, text: string) =>
        ok(
          type === "memory"
            ? api.patch(`${path}/memories/${ids[name]}`, { text })
            : write(api, path, name, text),
        );
      return { source, copy: await fork(api, source), ids, change };
    }

    test("keeps the changes of both sides, and then brings only what is new", async () => {
      const { source, copy, change } = await forked();
      await change(source, "a", "ours");
      await change(copy, "b", "theirs");
      await ok(remove(api, copy.path, "c"));
      await ok(write(api, copy.path, "d", "theirs"));
      await expectUnchanged(
        () => read(api, source.path),
        async () =>
          expect(await ok(merge(source, copy, { dry_run: true }))).toEqual({
            applied: 3,
            conflicts: [],
          }),
      );
      expect(await ok(merge(source, copy))).toEqual({ applied: 3, conflicts: [] });
      expect(await read(api, source.path)).toEqual({ a: "ours", b: "theirs", d: "theirs" });
      expect(await read(api, copy.path)).toEqual({ a: "base", b: "theirs", d: "theirs" });
      expect((await ok(api.get(`${source.path}/stats`))).items).toBe(3);

      await change(source, "b", "ours");
      await ok(write(api, copy.path, "e", "theirs"));
      expect(await ok(merge(source, copy))).toEqual({ applied: 1, conflicts: [] });
      expect(await read(api, source.path)).toMatchObject({ b: "ours", e: "theirs" });
    });

    test.each([
      ["ours", 1, { a: "ours", b: "ours", c: "same", d: "theirs" }],
      ["theirs", 3, { a: "theirs", c: "same", d: "theirs" }],
    ])("conflicts fail by default, and can go to %s", async (on_conflict, applied, outcome) => {
      const { source, copy, ids, change } = await forked();
      for (const name of "ab") await change(source, name, "ours");
      await change(copy, "a", "theirs");
      await ok(remove(api, copy.path, "b"));
      for (const side of [source, copy]) await change(side, "c", "same");
      await ok(write(api, copy.path, "d", "theirs"));
      const conflicts = [ids.a, ids.b];
      await expectUnchanged(
        () => read(api, source.path),
        async () => {
          await expectError(merge(source, copy), "409 conflict", `"${ids.a}", "${ids.b}"`);
          expect(await ok(merge(source, copy, { dry_run: true }))).toMatchObject({ conflicts });
        },
      );
      expect(await ok(merge(source, copy, { on_conflict }))).toEqual({ applied, conflicts });
      expect(await read(api, source.path)).toEqual(outcome);
      expect(await ok(merge(source, copy))).toEqual({ applied: 0, conflicts: [] });
    });

    test("a restore or an undo rewinds what has been merged", async () => {
      const { source, copy, change } = await forked();
      await snapshot(api, source, "before");
      await change(copy, "a", "theirs");
      for (const [route, body] of [
        ["restore/undo"],
        ["restore", { snapshot: "before" }],
      ] as const) {
        expect(await ok(merge(source, copy))).toMatchObject({ applied: 1 });
        expect(await ok(merge(source, copy))).toMatchObject({ applied: 0 });
        await ok(api.post(`${source.path}/${route}`, body));
        expect(await read(api, source.path)).toMatchObject({ a: "base" });
      }
      expect(await ok(merge(source, copy))).toMatchObject({ applied: 1 });
    });

    test("a cap changes nothing and names the item", async () => {
      const group = await createGroup(api);
      const { source, copy, ids, change } = await forked(group);
      await ok(remove(api, copy.path, "a"));
      await change(copy, "b", "long ".repeat(1000));
      const { size_bytes } = await ok(api.get(`/v1/groups/${group}`));
      await ok(api.patch(`/v1/groups/${group}`, { max_bytes: size_bytes + 100 }));
      await expectUnchanged(
        () => read(api, source.path),
        () => expectError(merge(source, copy), "429 quota_exceeded", `"${ids.b}"`),
      );
    });

    test("the merge and its undo need the read, write and delete tools", async () => {
      const { source, copy, change } = await forked();
      await change(copy, "a", "theirs");
      const holder = async (tools: string[]) =>
        (await createKey(api, { group: "default", tools })).api;
      const agent = await holder(TOOLS[type]!);
      await ok(merge(source, copy, {}, agent));
      for (const tool of TOOLS[type]!) {
        const lacking = await holder([
          "primitive_snapshot",
          ...TOOLS[type]!.filter((other) => other !== tool),
        ]);
        await expectError(merge(source, copy, { dry_run: true }, lacking), "403 forbidden", tool);
        await expectError(lacking.post(`${source.path}/restore/undo`), "403 forbidden", tool);
      }
      await ok(agent.post(`${source.path}/restore/undo`));
    });
  },
);

test.each(["kv", "db"])(
  "%s: the fork must be direct, in reach and, for an agent, not paused",
  async (type) => {
    const source = await createPrimitive(api, type);
    const copy = await fork(api, source);
    const agent = (await createKey(api, { group: "default" })).api;
    for (const other of [source, await fork(api, copy), await createPrimitive(api, type)]) {
      await expectError(merge(source, other), "400 invalid_request", "direct fork");
    }
    const afar = await fork(api, source, { group: await createGroup(api) });
    await expectError(merge(source, afar, { dry_run: true }, agent), "404 not_found");
    await ok(merge(source, afar));
    await ok(api.post(`${copy.path}/pause`));
    await expectError(merge(source, copy, {}, agent), "423 paused");
    await ok(merge(source, copy));
  },
);

test.each(["queue", "vault"])("a %s does not merge", async (type) => {
  const source = await createPrimitive(api, type);
  await expectError(merge(source, await fork(api, source)), "400 wrong_type");
});

test("merged entries get new versions, and keep their expiry", async () => {
  const source = await createPrimitive(api, "kv");
  const copy = await fork(api, source);
  const { expires_at } = await ok(api.put(`${copy.path}/keys/a`, { value: 1, ttl: "1h" }));
  for (const key of "xyz") await ok(api.put(`${source.path}/keys/${key}`, { value: 1 }));
  await ok(merge(source, copy));
  expect(await ok(api.get(`${source.path}/keys/a`))).toMatchObject({ version: 4, expires_at });
  const { data } = await ok(api.get(`${source.path}/audit?target=a`));
  expect(data).toMatchObject([{ action: "primitive.merge" }]);
});

test("a merge that ends under the cap succeeds, in whatever order its keys grow", async () => {
  const group = await createGroup(api, { max_bytes: 1500 });
  const source = await createPrimitive(api, "kv", group);
  const value = "x".repeat(1000);
  await ok(api.put(`${source.path}/keys/b`, { value }));
  const copy = await fork(api, source, { group: "default" });
  await ok(
    api.post(`${copy.path}/mset`, {
      items: [
        { key: "a", value },
        { key: "b", value: 0 },
      ],
    }),
  );
  expect(await ok(merge(source, copy))).toMatchObject({ applied: 2 });
});

test("a file and a directory of one name conflict", async () => {
  const source = await createPrimitive(api, "fs");
  const copy = await fork(api, source);
  for (const name of ["a", "b/inner"]) await ok(api.put(`${source.path}/files/${name}`, "ours"));
  for (const name of ["a/inner", "b"])
    await ok(api.put(`${copy.path}/files/${name}`, "x".repeat(100_000)));
  await expectError(merge(source, copy), "409 conflict", '"a/inner", "b"');
  await ok(merge(source, copy, { on_conflict: "theirs" }));
  await ok(api.delete(copy.path));
  const entries = await listAll(api, `${source.path}/files?recursive=1`);
  expect(entries.filter(({ type }) => type === "file").map(({ path }) => path)).toEqual([
    "a/inner",
    "b",
  ]);
  expect((await api.get(`${source.path}/files/b`)).bytes).toHaveLength(100_000);
});

test("readers see all of a large merge or none of it, and no write is lost", async () => {
  const source = await createPrimitive(api, "kv");
  const copy = await fork(api, source);
  for (let batch = 0; batch < 50; batch++) {
    const items = Array.from({ length: 100 }, (_, index) => ({
      key: `${batch}:${index}`,
      value: 1,
    }));
    await ok(api.post(`${copy.path}/mset`, { items }));
  }
  const count = async () => (await ok(api.get(`${source.path}/stats`))).items;
  await ok(api.put(`${source.path}/keys/n`, { value: 0 }));
  const merging = ok(merge(source, copy));
  const counting = Promise.all(
    [1, 2, 3].map(() => ok(api.post(`${source.path}/incr`, { key: "n" }))),
  );
  const firstChange = async (): Promise<number> => {
    const seen = await count();
    return seen === 1 ? firstChange() : seen;
  };
  expect(await Promise.all([firstChange(), merging])).toEqual([
    5001,
    { applied: 5000, conflicts: [] },
  ]);
  await counting;
  expect(await ok(api.get(`${source.path}/keys/n`))).toMatchObject({ value: 3 });
  await ok(api.post(`${source.path}/restore/undo`));
  expect(await count()).toBe(1);
});
