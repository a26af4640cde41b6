// What long work costs other callers: their p99 while it runs. See bench/bystander.ts.
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { bystander } from "@/bench/bystander";
import {
  benchServer,
  type Figure,
  inParallel,
  milliseconds,
  percentile,
  progress,
} from "@/bench/harness";
import { range, valueFor } from "@/bench/kv-data";
import {
  addSnapshots,
  CHORES,
  importedStore,
  sized,
  spelled,
  untilNoRow,
} from "@/bench/large-data";
import { type Client, ok } from "@/e2e/support/client";
import { createGroup, createPrimitive, fork } from "@/e2e/support/fixtures";
import { QueueClient } from "@/e2e/support/queue";
import { MAX_BATCH_ITEMS, MAX_JOB_BODY_BYTES, MAX_MEMORY_TEXT_BYTES } from "@/lib/core/limits";

const KEYS = sized(1_000_000);
const SNAPSHOTS = sized(10_000);
const GROUP_MEMBERS = sized(5000);
const CHECKPOINT_MEMBERS = 100;
const JOBS = sized(100_000);
const REPEATS = 5;

interface Stage {
  api: Client;
  /** Adds the figures of the time that `work` takes. */
  during(name: string, work: () => Promise<unknown>): Promise<void>;
  untilNo(query: string): Promise<void>;
}

async function download(api: Client, path: string): Promise<void> {
  const response = await api.open("GET", path);
  if (response.statusCode !== 200) throw new Error(`${path} answered ${response.statusCode}.`);
  await finished(response.resume());
}

async function filledGroup(api: Client, members: number): Promise<string> {
  const group = await createGroup(api);
  await inParallel(members, 16, async () => {
    await ok(api.put(`${(await createPrimitive(api, "kv", group)).path}/keys/a`, { value: 1 }));
  });
  return `/v1/groups/${group}`;
}

/** Returns how long the import took. */
async function largeStore({ api, during, untilNo }: Stage): Promise<number> {
  const keys = `${spelled(KEYS)} keys`;
  const began = Date.now();
  const source = await importedStore(api, KEYS);
  const importMs = Date.now() - began;
  await during(`an export of ${keys}`, () => download(api, `${source.path}/export`));
  await during(`a backup of ${keys}`, () => download(api, "/v1/backup"));
  // A fork that outlives its source gets its rows.
  const copy = await fork(api, source);
  await during(`a fold of ${keys}`, async () => {
    await ok(api.delete(source.path));
    await untilNo("SELECT 1 FROM lines WHERE parent IS NOT NULL");
  });
  await during(`a clean-up of ${keys}`, () => untilNo(CHORES));
  await during(`a delete of ${keys} by prefix`, async () => {
    const { deleted } = await ok(api.delete(`${copy.path}/keys?prefix=user:`));
    if (deleted !== KEYS) throw new Error(`${deleted} keys were deleted.`);
  });
  await during("the clean-up after it", () => untilNo(CHORES));
  return importMs;
}

async function expiry({ api, during, untilNo }: Stage, importMs: number): Promise<void> {
  // A key that expires takes two records, and the import must end before they are due.
  const due = Date.now() + Math.round(2.5 * importMs) + 2000;
  const store = await importedStore(api, KEYS, due);
  await sleep(due - Date.now());
  await during(`the expiry of ${spelled(KEYS)} keys, and their stats`, async () => {
    const { items } = await ok(api.get(`${store.path}/stats`));
    if (items !== 0) throw new Error(`${items} keys are left.`);
    await untilNo("SELECT 1 FROM primitives WHERE due_at IS NOT NULL");
  });
}

async function lifecycle({ api, during, untilNo }: Stage): Promise<void> {
  const store = await createPrimitive(api, "kv");
  await addSnapshots(api, store, SNAPSHOTS);
  await during(`a delete of a store with ${spelled(SNAPSHOTS)} snapshots`, () =>
    ok(api.delete(store.path)),
  );
  const large = await filledGroup(api, GROUP_MEMBERS);
  await during(`a delete of a group of ${spelled(GROUP_MEMBERS)}`, () =>
    ok(api.delete(`${large}?force=true`)),
  );
  await during("the clean-up after both", () => untilNo(CHORES));
  const group = await filledGroup(api, CHECKPOINT_MEMBERS);
  await during(`checkpoints, restores and forks of a group of ${CHECKPOINT_MEMBERS}`, () =>
    inParallel(REPEATS, 1, async (round) => {
      const { id } = await ok(api.post(`${group}/checkpoints`));
      await ok(api.post(`${group}/restore`, { checkpoint: id }));
      await ok(api.post(`${group}/fork`, { name: `copy-${round}` }));
    }),
  );
  await untilNo(CHORES);
}

async function largeCalls({ api, during }: Stage): Promise<void> {
  const queue = new QueueClient(api, await createPrimitive(api, "queue"));
  const delayed = range(MAX_BATCH_ITEMS).map((body) => ({ body, delay: "1s" }));
  await inParallel(JOBS / MAX_BATCH_ITEMS, 4, () => queue.send(...delayed));
  await sleep(1000);
  await during(`a receive once ${spelled(JOBS)} delays have ended`, () => queue.receive());

  // Made into bytes beforehand, so that this process is free to keep time.
  const repeat = (path: string, bodyOf: (round: number) => object): (() => Promise<void>) => {
    const bodies = range(REPEATS).map((round) => Buffer.from(JSON.stringify(bodyOf(round))));
    return () =>
      inParallel(REPEATS, 1, async (round) => {
        const response = await api.open("POST", path, bodies[round]);
        if (response.statusCode !== 200)
          throw new Error(`${path} answered ${response.statusCode}.`);
        await finished(response.resume());
      });
  };
  const textOf = (seed: string, bytes: number): string => `${valueFor(seed)} `.repeat(bytes / 201);
  const jobs = range(30).map((index) => ({ body: textOf(`${index}`, MAX_JOB_BODY_BYTES) }));
  await during(
    "sends of 30 jobs of 1 MiB",
    repeat(`${queue.path}/send`, () => ({ jobs })),
  );
  const memory = await createPrimitive(api, "memory");
  const remember = repeat(`${memory.path}/memories`, (round) => ({
    memories: range(MAX_BATCH_ITEMS).map((index) => ({
      text: textOf(`${round} ${index}`, MAX_MEMORY_TEXT_BYTES),
    })),
  }));
  await during("calls with 100 memories of 64 KiB", remember);
}

export default async function background(): Promise<Figure[]> {
  const { api, dataDir } = await benchServer();
  const watch = await bystander(api);
  const figures: Figure[] = [];
  const stage: Stage = {
    api,
    async during(name, work) {
      let ms = 0;
      const latencies = await watch(async () => {
        ms = await milliseconds(work);
      });
      const [reads, writes] = [
        percentile(latencies.reads, 0.99),
        percentile(latencies.writes, 0.99),
      ];
      progress(
        `${name}: ${Math.round(ms)} ms; p99 ${reads.toFixed(1)} and ${writes.toFixed(1)} ms`,
      );
      const target = { atMost: 50 };
      figures.push(
        { name: `Others' reads during ${name}, p99`, unit: "ms", value: reads, target },
        { name: "Their writes, p99", unit: "ms", value: writes, target },
      );
    },
    untilNo: (query) => untilNoRow(dataDir, query),
  };
  await stage.during("no other work", () => sleep(2000));
  await expiry(stage, await largeStore(stage));
  await lifecycle(stage);
  await largeCalls(stage);
  return figures;
}
