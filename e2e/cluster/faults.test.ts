import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { type Client, ok } from "@/e2e/support/client";
import { sharedSettings, startPair } from "@/e2e/support/cluster";
import { download, sha256 } from "@/e2e/support/content";
import { drivers } from "@/e2e/support/drivers";
import { createKey, createPrimitive } from "@/e2e/support/fixtures";
import { psql, startPostgres } from "@/e2e/support/postgres";
import { QueueClient } from "@/e2e/support/queue";
import { startRelay } from "@/e2e/support/relay";
import { newBlobUrl, startS3 } from "@/e2e/support/s3";
import type { TestServer } from "@/e2e/support/server";
import { TEST_POSTGRES_URL, TEST_S3_ENDPOINT } from "@/e2e/support/shared-services";
import { expectError, PATIENTLY } from "@/e2e/support/vitest";
import { Watcher } from "@/e2e/support/watch";

/** Writes to all seven types through each server, and remembers which writes were answered. */
async function startLoad(servers: TestServer[]) {
  const { api } = servers[0]!;
  const targets = await Promise.all(
    drivers.map(async (driver) => {
      const { path } = await createPrimitive(api, driver.type);
      return { driver, path, answered: {} as Record<string, string> };
    }),
  );
  const statuses = new Set<number>();
  let [isRunning, writes] = [true, 0];
  const writers = servers.flatMap((server) =>
    targets.map(async ({ driver, path, answered }) => {
      while (isRunning) {
        const name = `item${writes++}`;
        const answer = await driver.write(server.api, path, name, name).catch(() => undefined);
        if (answer) statuses.add(answer.status);
        if (answer && answer.status < 300) answered[name] = name;
        else await sleep(50);
      }
    }),
  );
  onTestFinished(() => {
    isRunning = false;
  });
  const counts = () => targets.map(({ answered }) => Object.keys(answered).length);
  return {
    async progress() {
      const before = counts();
      const least = () => Math.min(...counts().map((count, index) => count - before[index]!));
      await expect.poll(least, PATIENTLY).toBeGreaterThan(5);
    },
    async expectNothingLost() {
      isRunning = false;
      await Promise.all(writers);
      expect([...statuses].filter((status) => status >= 300 && status !== 503)).toEqual([]);
      for (const { api } of servers) {
        for (const { driver, path, answered } of targets) {
          expect(await driver.read(api, path)).toMatchObject(answered);
        }
      }
    },
  };
}

function recovery(call: () => ReturnType<Client["get"]>) {
  return expect.poll(async () => (await call()).status, PATIENTLY).toBeLessThan(300);
}

/** A way for a service to go away and come back, and the URL to reach it by. */
interface Outage {
  url: string;
  begin(): unknown;
  end(): unknown;
}

async function hanging(url: string): Promise<Outage> {
  const relay = await startRelay(url);
  return { url: relay.url, begin: relay.hang, end: relay.resume };
}

async function postgresStopping(signal: NodeJS.Signals): Promise<Outage> {
  const { url, daemon, dispose } = await startPostgres();
  onTestFinished(dispose);
  return { url, begin: () => daemon.stop(signal), end: () => daemon.start() };
}

async function s3Stopping(): Promise<Outage> {
  const { endpoint, daemon, dispose } = await startS3();
  onTestFinished(dispose);
  return { url: endpoint, begin: () => daemon.stop("SIGKILL"), end: () => daemon.start() };
}

test("killing either server loses no answered write, and the other goes on", async () => {
  const servers = await startPair(onTestFinished, { env: await sharedSettings() });
  const load = await startLoad(servers);
  for (const server of servers) {
    await load.progress();
    await server.stop("SIGKILL");
    await load.progress();
    await server.start();
  }
  await load.expectNothingLost();
});

test.each([
  ["is restarted", () => postgresStopping("SIGINT")],
  ["crashes", () => postgresStopping("SIGQUIT")],
  ["hangs", () => hanging(TEST_POSTGRES_URL)],
])("when PostgreSQL %s, callers get 503 and no answered write is lost", async (_, prepare) => {
  const outage = await prepare();
  const servers = await startPair(onTestFinished, { env: await sharedSettings(outage.url) });
  const { path } = await createPrimitive(servers[0].api, "kv");
  const load = await startLoad(servers);
  await load.progress();
  await outage.begin();
  const calls = servers.flatMap(({ api }) => [
    () => api.get(`${path}/keys`),
    () => api.put(`${path}/keys/a`, { value: 1 }),
  ]);
  await Promise.all(calls.map((call) => expectError(call(), "503 unavailable")));
  const health = () => servers[0].api.as().get("/healthz");
  await expect.poll(async () => (await health()).status, PATIENTLY).toBe(503);
  await outage.end();
  for (const call of [...calls, health]) await recovery(call);
  await load.progress();
  await load.expectNothingLost();

  // The background jobs are back too.
  const { api } = servers[1];
  await ok(api.put(`${path}/keys/a`, { value: 1, ttl: "1s" }));
  await expect.poll(async () => (await ok(api.get(path))).size_bytes, PATIENTLY).toBe(0);
});

test("with every notification lost, polls and watches are only slower", async () => {
  const env = await sharedSettings();
  const database = env.PRIMITIVES_DATABASE_URL;
  await psql(
    database,
    `ALTER DATABASE ${new URL(database).pathname.slice(1)} SET search_path = public, pg_catalog`,
    "CREATE TABLE lost (topics text)",
    "CREATE FUNCTION pg_notify(text, text) RETURNS void AS 'INSERT INTO lost VALUES ($2)' LANGUAGE sql",
  );
  const [{ api: a }, { api: b }] = await startPair(onTestFinished, { env });
  const primitive = await createPrimitive(a, "queue");
  const key = await createKey(a, { group: "default" });
  const watcher = await Watcher.open(b.as(key.key), `${primitive.path}/watch`);
  const poll = new QueueClient(b, primitive).receive({ wait: "30s" });
  await sleep(500);
  await new QueueClient(a, primitive).send({ body: 1 });
  expect(await watcher.next()).toMatchObject({ action: "queue.send" });
  expect(await poll).toMatchObject([{ body: 1 }]);

  await ok(a.delete(`/v1/api-keys/${key.id}`));
  let event = await watcher.next();
  while (event?.action) event = await watcher.next();
  expect(event).toMatchObject({ error: { code: "unauthorized" } });
  expect(Number(await psql(database, "SELECT count(*) FROM lost"))).toBeGreaterThan(0);
});

test.each([
  ["is stopped", s3Stopping],
  ["hangs", () => hanging(TEST_S3_ENDPOINT)],
])("when S3 %s, only calls that need a blob get 503", async (_, prepare) => {
  const outage = await prepare();
  const env = { PRIMITIVES_BLOB_URL: newBlobUrl(outage.url) };
  const [{ api }] = await startPair(onTestFinished, { env });
  const { path } = await createPrimitive(api, "fs");
  const [bytes, manyParts] = [randomBytes(100_000), randomBytes(20 * 2 ** 20)];
  await ok(api.put(`${path}/files/kept`, bytes));

  await outage.begin();
  const calls = [
    () => api.get(`${path}/files/kept`),
    () => api.get(`${path}/files/kept?lines=2-`),
    () => api.get(`${path}/archive`),
    () => api.get("/v1/backup"),
    () => api.post(`${path}/grep`, { pattern: "a" }),
    () => api.put(`${path}/files/one-part`, randomBytes(100_000)),
    () => api.put(`${path}/files/many-parts`, manyParts),
  ];
  await Promise.all(calls.map((call) => expectError(call(), "503 unavailable", "blob store")));
  await ok(api.put(`${path}/files/small`, "text"));
  await ok(api.get("/healthz"));
  expect((await ok(api.get(`${path}/stats`))).items).toBe(2);

  await outage.end();
  for (const call of calls) await recovery(call);
  expect(sha256(await download(api, `${path}/files/kept`))).toBe(sha256(bytes));
  expect(sha256(await download(api, `${path}/files/many-parts`))).toBe(sha256(manyParts));
});
