import { describe, expect, onTestFinished, test } from "vitest";
import { type Client, type Headers, ok } from "@/e2e/support/client";
import { drivers } from "@/e2e/support/drivers";
import { createKey, createPrimitive, fork, snapshot } from "@/e2e/support/fixtures";
import { expectError, ownServer, PATIENTLY, useServer } from "@/e2e/support/vitest";
import { Watcher } from "@/e2e/support/watch";

const { api } = await useServer();

async function watch(caller: Client, path: string, query = "", headers?: Headers) {
  const watcher = await Watcher.open(caller, `${path}/watch${query}`, headers);
  onTestFinished(() => watcher.close());
  return watcher;
}

const set = (caller: Client, path: string, key: string) =>
  ok(caller.put(`${path}/keys/${key}`, { value: "hidden" }));

test.each(drivers)("$type: each change is an event, with no values", async (driver) => {
  const primitive = await createPrimitive(api, driver.type);
  const watcher = await watch(api, primitive.path);
  expect(watcher.response.headers["content-type"]).toBe("text/event-stream");
  const empty = await snapshot(api, primitive);
  await ok(driver.write(api, primitive.path, "a", "hidden"));
  await driver.read(api, primitive.path);
  await ok(driver.remove(api, primitive.path, "a"));
  await ok(api.post(`${primitive.path}/restore`, { snapshot: empty }));
  const events = [await watcher.next(), await watcher.next(), await watcher.next()];
  const change = { action: expect.stringMatching(`^${driver.type}\\.`), at: expect.any(Number) };
  expect(events).toMatchObject([change, change, { action: "primitive.restore", prefix: "" }]);
  expect(events[0]!.targets).not.toEqual([]);
  expect(JSON.stringify(events)).not.toContain("hidden");
});

test("a prefix keeps its own keys, and whatever may have changed them", async () => {
  const store = await createPrimitive(api, "kv");
  const { path, id } = store;
  const watcher = await watch(api, path, "?prefix=job:");
  await set(api, path, "other");
  await api.put(`${path}/keys/job:0`, { value: 1, if_version: 99 });
  await ok(api.post(`${path}/mset`, { items: ["x", "job:1"].map((key) => ({ key, value: 1 })) }));
  await ok(api.delete(`${path}/keys?prefix=o`));
  await ok(api.delete(`${path}/keys?prefix=j`));
  const operations = [{ primitive: id, op: "kv.incr", key: "job:2" }];
  await ok(api.post("/v1/transactions", { operations }));
  const copy = await fork(api, store);
  await set(api, copy.path, "job:3");
  await ok(api.post(`${path}/merge`, { fork: copy.id }));
  expect(await watcher.next()).toMatchObject({ targets: ["job:1"] });
  expect(await watcher.next()).toMatchObject({ prefix: "j" });
  expect(await watcher.next()).toMatchObject({ action: "kv.incr", targets: ["job:2"] });
  expect(await watcher.next()).toMatchObject({ action: "primitive.merge", prefix: "" });
});

test("a watch inside a directory hears of the directory's move", async () => {
  const { path } = await createPrimitive(api, "fs");
  await ok(api.put(`${path}/files/src/lib/a`, "a"));
  const watchers = [
    await watch(api, path, "?prefix=src/lib/"),
    await watch(api, path, "?prefix=out/lib/"),
  ];
  await ok(api.post(`${path}/move`, { from: "src", to: "out" }));
  for (const name of ["src", "out"]) await ok(api.put(`${path}/files/${name}/lib/b`, "b"));
  for (const watcher of watchers) expect(await watcher.next()).toMatchObject({ action: "fs.move" });
});

test("watchers that come and go during writes each see every change once, in order", async () => {
  const { path } = await createPrimitive(api, "kv");
  const keys = Array.from({ length: 150 }, (_, index) => `k${index}`);
  const firsts = await Promise.all(
    [7, 40, 1000].map(async (stay) => [stay, await watch(api, path)] as const),
  );
  const readers = firsts.map(async ([stay, first]) => {
    const seen: string[] = [];
    for (let watcher = first; seen.length < keys.length; ) {
      if (seen.push(...(await watcher.next())!.targets) % stay > 0) continue;
      watcher.close();
      watcher = await watch(api, path, "", { "last-event-id": watcher.lastId });
    }
    return seen;
  });
  for (const key of keys) await set(api, path, key);
  expect(await Promise.all(readers)).toEqual([keys, keys, keys]);
});

test("watchers of one primitive get their own events of a burst, while keys change", async () => {
  const { path } = await createPrimitive(api, "kv");
  const prefixes = ["", "a", "a", "b"];
  const watchers = await Promise.all(
    prefixes.map((prefix) => watch(api, path, `?prefix=${prefix}`)),
  );
  const keys = Array.from({ length: 200 }, (_, index) => `${"ab"[index % 2]}${index}`);
  await Promise.all(
    keys.map(async (key, index) => {
      if (index % 20 === 0) await createKey(api, { group: "default" });
      await set(api, path, key);
    }),
  );
  await ok(api.post(`${path}/mset`, { items: ["a", "b"].map((key) => ({ key, value: 1 })) }));
  for (const [index, watcher] of watchers.entries()) {
    const seen: string[] = [];
    for (
      let event = await watcher.next();
      event!.targets[0].length > 1;
      event = await watcher.next()
    ) {
      seen.push(...event!.targets);
    }
    expect(seen.sort()).toEqual(keys.filter((key) => key.startsWith(prefixes[index]!)).sort());
  }
});

test("an id that the server never sent is refused", async () => {
  const { path } = await createPrimitive(api, "kv");
  await expectError(api.get(`${path}/watch?after=x`), "400 invalid_request", "Last-Event-ID");
  await expectError(api.get(`${path}/watch?after=99999999`), "409 conflict", "not one");
});

describe("the stream ends with the reason", () => {
  test.each<[string, string, (key: string, path: string) => Promise<unknown>]>([
    ["a revoked key", "unauthorized", (key) => api.delete(key)],
    ["a disabled key", "unauthorized", (key) => api.patch(key, { disabled: true })],
    ["a lost tool", "forbidden", (key) => api.patch(key, { tools: ["kv_get"] })],
    ["a pause", "paused", (_key, path) => api.post(`${path}/pause`)],
    ["a delete", "not_found", (_key, path) => api.delete(path)],
  ])("after %s", async (_name, code, end) => {
    const { path } = await createPrimitive(api, "kv");
    const key = await createKey(api, { group: "default", tools: ["kv_get", "kv_list"] });
    const watcher = await watch(key.api, path);
    await end(`/v1/api-keys/${key.id}`, path);
    await api.put(`${path}/keys/late`, { value: 1 });
    expect(await watcher.next()).toMatchObject({ error: { code } });
    expect(await watcher.next()).toBeUndefined();
  });

  test("when its key expires", async () => {
    const { path } = await createPrimitive(api, "kv");
    const key = await createKey(api, { group: "default", expires_in: "4s" });
    const watcher = await watch(key.api, path);
    expect(await watcher.next()).toMatchObject({ error: { code: "unauthorized" } });
  });
});

test("a shutdown ends the stream, which resumes after it and after a kill", async () => {
  const server = await ownServer().start();
  const { path } = await createPrimitive(server.api, "kv");
  const watcher = await watch(server.api, path);
  await set(server.api, path, "a");
  await watcher.next();
  expect(await server.stop()).toBe(0);
  expect(await watcher.next()).toBeUndefined();
  expect(watcher.response.complete).toBe(true);
  await set((await server.start()).api, path, "b");
  await set((await server.restart("SIGKILL")).api, path, "c");
  const resumed = await watch(server.api, path, "", { "last-event-id": watcher.lastId });
  expect([await resumed.next(), await resumed.next()]).toMatchObject([
    { targets: ["b"] },
    { targets: ["c"] },
  ]);
});

test("a gap that is too old is said to be, but a quiet watch has no gap", async () => {
  const { api } = await ownServer().start();
  const [busy, quiet] = [await createPrimitive(api, "kv"), await createPrimitive(api, "kv")];
  await ok(api.patch("/v1/workspace", { audit_retention: "1s" }));
  const [leaver, stayer] = [await watch(api, busy.path), await watch(api, quiet.path)];
  await set(api, busy.path, "a");
  await leaver.next();
  leaver.close();
  for (const key of "bcd") await set(api, busy.path, key);
  const resume = `${busy.path}/watch?after=${leaver.lastId}`;
  const status = async () => (await api.open("GET", resume)).destroy().statusCode;
  await expect.poll(status, PATIENTLY).toBe(409);
  await expectError(api.get(resume), "409 conflict", "too old");
  await set(api, quiet.path, "e");
  expect(await stayer.next()).toMatchObject({ targets: ["e"] });
});

test("events for a reader that has stopped wait in the store, not in memory", async () => {
  const { path } = await createPrimitive(api, "kv");
  const keys = Array.from({ length: 100 }, (_, index) => `${index}`.padEnd(1000, "k"));
  const [patient, leaving] = [
    await createKey(api, { group: "default" }),
    await createKey(api, { group: "default" }),
  ];
  const watchers = [await watch(patient.api, path), await watch(leaving.api, path)];
  const writes = 300;
  const items = keys.map((key) => ({ key, value: 1 }));
  for (let index = 0; index < writes; index++) await ok(api.post(`${path}/mset`, { items }));
  // Whatever the server had made and buffered before the revocation still arrives.
  await ok(api.delete(`/v1/api-keys/${leaving.id}`));
  let buffered = 0;
  while (!(await watchers[1]!.next())!.error) buffered++;
  expect(buffered).toBeLessThan(writes / 2);
  for (let index = 0; index < writes; index++)
    expect((await watchers[0]!.next())!.targets).toHaveLength(100);
});
