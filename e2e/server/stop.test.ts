import { once } from "node:events";
import { request } from "node:http";
import { expect, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { createPrimitive, fork, snapshot } from "@/e2e/support/fixtures";
import { expectError, ownServer, PATIENTLY } from "@/e2e/support/vitest";

test.each(["SIGTERM", "SIGINT"] as const)("%s lets a request in flight finish", async (signal) => {
  const server = await ownServer().start();
  const { api } = server;
  const { path } = await createPrimitive(api, "kv");
  const headers = { authorization: `Bearer ${api.key}`, expect: "100-continue" };
  const upload = request(`${api.url}${path}/keys/a`, { method: "PUT", headers });
  await once(upload, "continue");

  const stopped = server.stop(signal);
  const isServing = () =>
    ok(api.get("/healthz")).then(
      () => true,
      () => false,
    );
  await expect.poll(isServing, PATIENTLY).toBe(false);
  const [response] = await once(upload.end('{"value":"late"}'), "response");
  expect(response.resume().statusCode).toBe(200);
  expect(await stopped).toBe(0);

  await server.start();
  expect((await ok(server.api.get(`${path}/keys/a`))).value).toBe("late");
});

test("answered writes survive SIGKILL under load, whole and with their audit entries", async () => {
  const server = await ownServer().start();
  const store = await createPrimitive(server.api, "kv");
  const answered = new Map<string, number>();
  let sent = 0;

  for (let crash = 1; crash <= 3; crash++) {
    const { api } = server;
    const writers = Array.from({ length: 32 }, async () => {
      for (;;) {
        const items = ["a", "b"].map((half) => ({ key: `${sent}/${half}`, value: sent }));
        const call =
          ++sent % 50 === 0
            ? api.post(`${store.path}/snapshots`)
            : api.post(`${store.path}/mset`, { items });
        const answer = await call.catch(() => undefined);
        if (!answer) return;
        for (const { key, version } of (await ok(answer)).data ?? []) answered.set(key, version);
        if (answered.size >= crash * 1000) void server.stop("SIGKILL");
      }
    });
    await Promise.all(writers);
    await server.restart("SIGKILL");
  }

  const entries = await listAll(server.api, `${store.path}/keys?limit=1000`);
  const stored = new Map(entries.map(({ key, version }) => [key, version]));
  expect(answered.size).toBeGreaterThanOrEqual(3000);
  expect([...answered].filter(([key, version]) => stored.get(key) !== version)).toEqual([]);
  expect(new Set(stored.values()).size).toBe(stored.size);
  expect((await ok(server.api.get(`${store.path}/stats`))).items).toBe(stored.size);
  const trail = await listAll(server.api, `${store.path}/audit?limit=1000`);
  const batches = trail.filter(({ action }) => action.startsWith("kv."));
  expect(batches.flatMap(({ targets }) => targets).sort()).toEqual([...stored.keys()].sort());
  expect(stored.size).toBe(batches.length * 2);
});

test("pauses, snapshots, forks and settings survive a crash", async () => {
  const server = await ownServer().start();
  const store = await createPrimitive(server.api, "kv");
  const entry = await ok(server.api.put(`${store.path}/keys/a`, { value: 1 }));
  const id = await snapshot(server.api, store);
  const copy = await fork(server.api, store);
  await ok(server.api.delete(`${store.path}/keys/a`));
  await ok(server.api.post(`${store.path}/pause`));
  await ok(server.api.patch("/v1/workspace", { plan: "team" }));

  const { api } = await server.restart("SIGKILL");
  await expectError(api.get(`${store.path}/keys/a`), "423 paused");
  expect((await ok(api.get("/v1/workspace"))).plan).toBe("team");
  expect(await ok(api.get(`${copy.path}/keys/a`))).toEqual(entry);
  await ok(api.post(`${store.path}/resume`));
  await ok(api.post(`${store.path}/restore`, { snapshot: id }));
  expect(await ok(api.get(`${store.path}/keys/a`))).toEqual(entry);
});

test("SIGTERM to `npm start` reaches the server", async () => {
  const server = await ownServer({ wrapper: ["sh", "-c", "exec npm start"] }).start();
  expect(await server.stop("SIGTERM")).toBe(0);
  expect(server.stderr).toContain('"msg":"stopped"');
});
