import { describe, expect, test } from "vitest";
import { type Client, ok } from "@/e2e/support/client";
import { drivers } from "@/e2e/support/drivers";
import { openExport } from "@/e2e/support/export";
import { createKey, createPrimitive, snapshot } from "@/e2e/support/fixtures";
import { SnapshotClient } from "@/e2e/support/snapshot-client";
import { expectError, expectUnchanged, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();
const agent = (await createKey(api, { group: "default" })).api;
const then = new SnapshotClient(api, "then");

/** The read routes that the drivers leave out, for an item named "a" that holds "old". */
const OTHER_READS: Record<string, (id: string) => [route: string, body?: object][]> = {
  kv: () => [["keys/a"], ["keys"], ["mget", { keys: ["a", "b"] }]],
  fs: () => [
    ["files/a?lines=1-1"],
    ["stat", { path: "a" }],
    ["grep", { pattern: "." }],
    ["archive"],
  ],
  storage: () => [["objects?delimiter=/"]],
  vault: () => [["versions/a"], ["secrets/a?version=1"]],
  queue: (id) => [[`queues/a/jobs/${id}`], ["queues"]],
  memory: (id) => [[`memories/${id}`], ["recall", { query: "old new" }]],
  db: () => [["batch", { statements: [{ sql: "SELECT * FROM a" }] }]],
};

describe.each(drivers)("$type", ({ type, write, read, remove, readExport }) => {
  async function changedSince() {
    const primitive = await createPrimitive(api, type);
    const { path } = primitive;
    const written = await ok(write(api, path, "a", "old"));
    const readAll = (caller: Client, fields = {}) =>
      Promise.all(
        [["stats"] as const, ...OTHER_READS[type]!(written.data?.[0].id)].map(
          async ([route, body]) => {
            const answer = await caller.send(
              body ? "POST" : "GET",
              `${path}/${route}`,
              body && { ...body, ...fields },
            );
            await ok(answer, 200);
            return answer.text;
          },
        ),
      );
    const answers = await readAll(api);
    const id = await snapshot(api, primitive, "then");
    await ok(remove(api, path, "a"));
    for (const name of "bc") await ok(write(api, path, name, "new"));
    return { path, id, answers, readAll };
  }

  test("every read gives what it gave at the snapshot", async () => {
    const { path, id, answers, readAll } = await changedSince();
    expect(await read(then, path)).toEqual({ a: "old" });
    expect(await read(api, path)).toEqual({ b: "new", c: "new" });
    expect(await read(new SnapshotClient(api, id), path)).toEqual({ a: "old" });
    expect(await readAll(then)).toEqual(answers);
    expect(await readAll(then, { snapshot: "then" })).toEqual(answers);
    if (readExport) expect(readExport(await openExport(then, path))).toEqual({ a: "old" });
  });

  test("a write with a snapshot is 400, and an unknown snapshot 404", async () => {
    const { path } = await changedSince();
    await expectUnchanged(
      async () => [await read(api, path), await read(then, path)],
      async () => {
        await expectError(write(then, path, "d", "x"), "400 invalid_request", "snapshot");
        await expectError(remove(then, path, "a"), "400 invalid_request", "snapshot");
      },
    );
    await expect(read(new SnapshotClient(api, "never"), path)).rejects.toThrow("404");
  });

  test("only an account key reads it while paused, or in a vault", async () => {
    const { path } = await changedSince();
    const scoped = () => read(new SnapshotClient(agent, "then"), path);
    if (type === "vault") await expect(scoped()).rejects.toThrow("403");
    else expect(await scoped()).toEqual({ a: "old" });
    await ok(api.post(`${path}/pause`));
    expect(await read(then, path)).toEqual({ a: "old" });
    await expect(read(api, path)).rejects.toThrow("423");
    await expect(scoped()).rejects.toThrow("423");
    expect((await ok(api.get(`${path}/diff?from=then`))).data).toHaveLength(3);
    await expectError(agent.get(`${path}/diff?from=then`), "423 paused");
  });
});

test("a POST may name the snapshot in its body, but not two of them", async () => {
  const store = await createPrimitive(api, "kv");
  const { version } = await ok(api.put(`${store.path}/keys/a`, { value: 1 }));
  await snapshot(api, store, "first");
  await ok(api.put(`${store.path}/keys/a`, { value: 2 }));
  const body = { keys: ["a"], snapshot: "first" };
  expect((await ok(api.post(`${store.path}/mget`, body))).data).toMatchObject([
    { value: 1, version },
  ]);
  await expectError(then.post(`${store.path}/mget`, body), "400 invalid_request", "different");
});
