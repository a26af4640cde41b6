// What the tests of backups share between the engines.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect } from "vitest";
import { cliOutput } from "@/e2e/support/cli";
import { type Client, listAll, ok } from "@/e2e/support/client";
import { createPrimitive, fork, type Primitive, snapshot } from "@/e2e/support/fixtures";
import { ROOT, type TestServer } from "@/e2e/support/server";
import { PATIENTLY } from "@/e2e/support/vitest";
import { PRIMITIVE_TYPES } from "@/lib/core/tools";
import { BLOB, readData, readWorkspace, type Sample, WRITES } from "./workspace";

export type Settings = Record<string, string>;

/** Restores into the store that these settings name, checks it, and starts the server on it. */
export async function restoreAndStart(server: TestServer, file: string, env: Settings) {
  await cliOutput(server, ["restore", file, "--data", server.dataDir], { env });
  await cliOutput(server, ["check", "--deep", "--data", server.dataDir], { env });
  return (await server.start(env)).api;
}

/** Kills a restore three quarters of the way through loading. Most of `file` must be rows. */
export async function restoreUntilKilled(server: TestServer, file: string, env: Settings) {
  const script = `
    import { restore } from "./dist/maintenance.js";
    let passes = 0;
    await restore(process.argv[1], process.argv[2], async function* (chunks, total) {
      passes++;
      for await (const chunk of chunks) {
        total -= chunk.length * 4 / 3;
        if (passes === 2 && total < 0) process.kill(process.pid, "SIGKILL");
        yield chunk;
      }
    });`;
  const args = ["--input-type=module", "--eval", script, server.dataDir, file];
  const child = spawn(process.execPath, args, { cwd: ROOT, env: { ...process.env, ...env } });
  expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
}

/** Repeats each step until the function that it returns is called. */
function startLoad(steps: ((round: number) => Promise<unknown>)[]): () => Promise<unknown> {
  let isRunning = true;
  const load = Promise.all(
    steps.map(async (step) => {
      for (let round = 0; isRunning; round++) await step(round);
    }),
  );
  load.catch(() => {});
  return () => {
    isRunning = false;
    return load;
  };
}

/**
 * Takes a backup while all seven types are written to, and returns a check of a restored server.
 */
export async function backUpUnderLoad(source: TestServer, sample: Sample, file: string) {
  const { api } = source;
  const ledger = await createPrimitive(api, "kv");
  const transfers = await createPrimitive(api, "queue");
  const churn = await createPrimitive(api, "storage");
  const taken = new Set<string>();
  const stop = startLoad([
    ...PRIMITIVE_TYPES.map((type) => async (round: number) => {
      await WRITES[type](api, sample[type].path, `round${round}`);
      await snapshot(api, sample[type]);
      if (round % 5 === 4)
        await ok(api.post(`${sample[type].path}/restore`, { snapshot: "early" }));
      taken.add(type);
    }),
    () =>
      ok(
        api.post("/v1/transactions", {
          operations: [
            { primitive: ledger.id, op: "kv.incr", key: "sent" },
            { primitive: transfers.id, op: "queue.send", queue: "q", jobs: [{ body: 1 }] },
          ],
        }),
      ),
    async (round) => {
      await ok(api.put(`${churn.path}/objects/blob`, `${round}${BLOB}`));
      await ok(api.delete((await fork(api, ledger)).path));
    },
  ]);
  await expect.poll(() => taken.size, PATIENTLY).toBe(PRIMITIVE_TYPES.length);
  const sent = async (on: Client) => (await on.get(`${ledger.path}/keys/sent`)).body.value ?? 0;
  const before = await sent(api);
  await cliOutput(source, ["backup", file]);
  const after = await sent(api);
  await stop();

  return async function verify(restored: Client): Promise<void> {
    // One instant: the two halves of every transaction agree, and with the audit log too.
    const count = await sent(restored);
    expect(count).toBeGreaterThanOrEqual(before);
    expect(count).toBeLessThanOrEqual(after);
    expect((await ok(restored.get(`${transfers.path}/stats`))).items).toBe(count);
    expect(await listAll(restored, `${ledger.path}/audit?action=kv.incr`)).toHaveLength(count);
    for (const type of PRIMITIVE_TYPES) await expectSameSnapshots(api, restored, sample[type]);
  };
}

/** The source still has each snapshot that the backup caught, to compare it with. */
async function expectSameSnapshots(source: Client, restored: Client, primitive: Primitive) {
  const snapshots = await listAll(restored, `${primitive.path}/snapshots`);
  expect(snapshots.length).toBeGreaterThan(2);
  for (const { id } of [...snapshots.slice(0, 4), snapshots.at(-1)]) {
    expect(await readData(restored, primitive, id)).toEqual(await readData(source, primitive, id));
  }
}

/** New data must take new ids, and leave the restored data as it was. */
export async function expectUsable(api: Client, sample: Sample): Promise<void> {
  const [newest] = (await ok(api.get("/v1/audit?limit=1"))).data;
  const secret = await ok(api.as(sample.agentKey).get(`${sample.vault.path}/secrets/token`));
  expect(secret.value).toMatch(/^secret-/);
  for (const type of PRIMITIVE_TYPES) {
    const before = await readData(api, sample[type]);
    const copy = await fork(api, sample[type]);
    await WRITES[type](api, copy.path, "later");
    await snapshot(api, copy);
    expect(await readData(api, sample[type])).toEqual(before);
  }
  const { data } = await ok(api.post(`${sample.memory.path}/recall`, { query: "lighthouse" }));
  expect(data[0].text).toContain("lighthouse");
  const [later] = (await ok(api.get("/v1/audit?limit=1"))).data;
  expect(Number(later.id)).toBeGreaterThan(Number(newest.id));
}

/** Everything in a quiet workspace, with the audit log up to its last backup. */
export async function readWithAudit(api: Client): Promise<unknown> {
  const audit = await listAll(api, "/v1/audit?limit=1000");
  const backedUp = audit.slice(audit.findIndex(({ action }) => action === "workspace.backup"));
  return { audit: backedUp, contents: await readWorkspace(api) };
}
