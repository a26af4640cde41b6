// What is done through one server holds on the other, whose caches are warm.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { startPair } from "@/e2e/support/cluster";
import { download, sha256 } from "@/e2e/support/content";
import { drivers } from "@/e2e/support/drivers";
import { EmbeddingsMock } from "@/e2e/support/embeddings-mock";
import { createGroup, createKey, createPrimitive, snapshot } from "@/e2e/support/fixtures";
import { recalled, remember } from "@/e2e/support/memory";
import { QueueClient } from "@/e2e/support/queue";
import { expectError, PATIENTLY } from "@/e2e/support/vitest";
import { Watcher } from "@/e2e/support/watch";

const [first, second] = await startPair(afterAll);
const [a, b] = [first.api, second.api];

test.each(drivers)("$type: writes, restores, pauses and revocations", async (driver) => {
  const primitive = await createPrimitive(a, driver.type);
  const { path } = primitive;
  const key = await createKey(a, { account: true });
  const other = b.as(key.key);
  await ok(driver.write(a, path, "a", "old"));
  const old = await driver.read(other, path);
  const before = await snapshot(a, primitive);
  await ok(driver.write(a, path, "b", "new"));
  expect(await driver.read(other, path)).toEqual({ a: "old", b: "new" });
  await ok(a.post(`${path}/restore`, { snapshot: before }));
  expect(await driver.read(other, path)).toEqual(old);

  await ok(a.post(`${path}/pause`));
  await expectError(driver.write(other, path, "c", "new"), "423 paused");
  await ok(a.post(`${path}/resume`));
  await ok(driver.write(other, path, "c", "new"));
  await ok(a.delete(`/v1/api-keys/${key.id}`));
  await expectError(other.get(path), "401 unauthorized");
});

test("recall follows what the other server remembers, forgets and restores", async () => {
  const store = await createPrimitive(a, "memory");
  const [red] = await remember(a, store, "red apple");
  expect(await recalled(b, store, "apple")).toEqual(["red apple"]);
  const before = await snapshot(a, store);
  await remember(a, store, "green apple");
  await ok(a.delete(`${store.path}/memories/${red.id}`));
  expect(await recalled(b, store, "apple")).toEqual(["green apple"]);
  await ok(a.post(`${store.path}/restore`, { snapshot: before }));
  expect(await recalled(b, store, "apple")).toEqual(["red apple"]);
});

test("vectors that a killed server owed are filled in by the other", async () => {
  const mock = new EmbeddingsMock();
  onTestFinished(() => mock.stop());
  const [doomed, { api }] = await startPair(onTestFinished, { env: await mock.start() });
  const store = await createPrimitive(api, "memory");
  mock.fault = 500;
  await remember(doomed.api, store, "Our puppy is called Rex");
  await doomed.stop("SIGKILL");
  mock.fault = undefined;
  await expect.poll(() => recalled(api, store, "dog"), PATIENTLY).toHaveLength(1);
});

test("a long poll gets the other server's job, and ends with its key", async () => {
  const primitive = await createPrimitive(a, "queue");
  const key = await createKey(a, { group: "default" });
  const poll = () => new QueueClient(b.as(key.key), primitive).post("receive", { wait: "30s" });
  const polls = [poll(), poll()];
  await sleep(300);
  await new QueueClient(a, primitive).send({ body: 1 });
  expect((await ok(Promise.race(polls))).data).toMatchObject([{ body: 1 }]);
  await ok(a.delete(`/v1/api-keys/${key.id}`));
  expect((await Promise.all(polls)).map(({ status }) => status).sort()).toEqual([200, 401]);
});

test("a watch misses none of both servers' writes, and resumes on the other", async () => {
  const { path } = await createPrimitive(a, "kv");
  const keys = Array.from({ length: 200 }, (_, index) => `${index}`);
  let watcher = await Watcher.open(a, `${path}/watch`);
  const writing = Promise.all(
    keys.map((key, index) => ok((index % 2 ? a : b).put(`${path}/keys/${key}`, { value: 1 }))),
  );
  const seen: string[] = [];
  while (seen.length < 100) seen.push(...(await watcher.next())!.targets);
  watcher.close();
  watcher = await Watcher.open(b, `${path}/watch`, { "last-event-id": watcher.lastId });
  while (seen.length < 200) seen.push(...(await watcher.next())!.targets);
  watcher.close();
  await writing;
  expect(seen.sort()).toEqual(keys.sort());
});

test("one server's sign-in link works once on either, as does its cookie", async () => {
  const token = /\/sign-in#token=(\S+)/.exec(first.stdout)![1];
  const signIn = (api) => api.as().post("/v1/session", { token }, { origin: api.url });
  const answer = await signIn(b);
  await ok(answer);
  await expectError(signIn(a), "401 unauthorized");
  const cookie = answer.headers["set-cookie"]![0]!.split(";")[0]!;
  await ok(a.as().get("/v1/me", { cookie }));
  await ok(a.as().delete("/v1/session", { cookie, origin: a.url }));
  await expectError(b.as().get("/v1/me", { cookie }), "401 unauthorized");
});

test("one server's signed URL uploads many parts through the other", async () => {
  const { path } = await createPrimitive(a, "storage");
  const bytes = randomBytes(20 * 2 ** 20);
  const { url } = await ok(a.post(`${path}/sign`, { key: "big", method: "PUT" }));
  await ok(b.as().put(url.slice(a.url.length), bytes));
  expect(sha256(await download(a, `${path}/objects/big`))).toBe(sha256(bytes));
});

test("a scheduled checkpoint is taken by one server alone", async () => {
  const group = await createGroup(a);
  await createPrimitive(a, "kv", group);
  const start = Date.now();
  await ok(a.patch(`/v1/groups/${group}`, { checkpoint_every: "1s", checkpoint_keep: 100 }));
  const count = async () => (await listAll(b, `/v1/groups/${group}/checkpoints`)).length;
  await expect.poll(count, PATIENTLY).toBeGreaterThanOrEqual(4);
  expect(await count()).toBeLessThanOrEqual((Date.now() - start) / 1000 + 1);
});
