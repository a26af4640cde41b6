// Jobs from send to ack, against BullMQ on Redis. Both sync each write to disk before they answer.
// We also check a scoped key and write audit entries. Producers and workers run at the same time.
import { Queue, Worker } from "bullmq";
import {
  alternate,
  benchServer,
  defer,
  type Figure,
  inParallel,
  median,
  milliseconds,
  progress,
} from "@/bench/harness";
import { range, valueFor } from "@/bench/kv-data";
import { type Redis, startRedis } from "@/bench/redis";
import type { Client } from "@/e2e/support/client";
import { createKey, createPrimitive, fork, uniqueName } from "@/e2e/support/fixtures";
import { QueueClient } from "@/e2e/support/queue";
import { Primitives } from "@/lib/client";

const ROUNDS = 5;
const BATCH = 100;
const BACKLOG = 1_000_000;
const SMALL_BACKLOG = 2000;
const FINISHED_ON_FORK = 100_000;
const TIMED_RECEIVES = 1000;

interface Workload {
  name: string;
  jobs: number;
  /** Jobs in each call. */
  batch: number;
  /** Producers, and as many workers. BullMQ's worker may hold as many jobs as ours do in all. */
  callers: number;
  /** Has the typed client send, and one `work` loop hold as many jobs as BullMQ's worker does. */
  usesWorker?: true;
  target?: Figure["target"];
}

const WORKLOADS: Workload[] = [
  { name: "batches of 100", jobs: 40_000, batch: BATCH, callers: 4, target: { atLeast: 2 } },
  {
    name: "single jobs, a worker with 32 in hand",
    jobs: 6000,
    batch: 1,
    callers: 32,
    usesWorker: true,
  },
  { name: "single jobs, 32 callers", jobs: 6000, batch: 1, callers: 32 },
  { name: "single jobs, 1 caller", jobs: 1000, batch: 1, callers: 1 },
];

const BODIES = range(BATCH).map(valueFor);

function sendAll(queue: QueueClient, { jobs, batch, callers }: Workload): Promise<void> {
  const batchOfJobs = BODIES.slice(0, batch).map((body) => ({ body }));
  return inParallel(jobs / batch, callers, () => queue.send(...batchOfJobs));
}

/** Every send is a whole batch, so every receive gets one. */
function finishAll(queue: QueueClient, { jobs, batch, callers }: Workload): Promise<void> {
  return inParallel(jobs / batch, callers, async () => {
    const { ok } = await queue.report("ack", await queue.receive({ max: batch, wait: "30s" }));
    if (ok.length !== batch) throw new Error(`${ok.length} of ${batch} jobs were acked.`);
  });
}

async function runWorker(
  { api, primitive, name }: QueueClient,
  { jobs, callers }: Workload,
): Promise<void> {
  const queues = new Primitives({ url: api.url, key: api.key }).handle(
    "queue",
    primitive.path.split("/").at(-1) as string,
  );
  const stop = new AbortController();
  let handled = 0;
  await Promise.all([
    inParallel(jobs, callers, () => queues.send(name, BODIES[0])),
    queues.work(name, () => ++handled === jobs && stop.abort(), {
      concurrency: callers,
      signal: stop.signal,
    }),
  ]);
}

async function ourRate(queue: QueueClient, load: Workload): Promise<number> {
  const ms = await milliseconds(() =>
    load.usesWorker
      ? runWorker(queue, load)
      : Promise.all([sendAll(queue, load), finishAll(queue, load)]),
  );
  if ((await queue.jobs()).length > 0) throw new Error("Some of our jobs are left.");
  return (load.jobs / ms) * 1000;
}

async function bullRate(connection: Redis, { jobs, batch, callers }: Workload): Promise<number> {
  const name = uniqueName("queue");
  const queue = new Queue(name, { connection, defaultJobOptions: { removeOnComplete: true } });
  const worker = new Worker(name, async () => {}, { connection, concurrency: batch * callers });
  const close = (): Promise<unknown> => Promise.all([worker.close(), queue.close()]);
  defer(close);
  await Promise.all([queue.waitUntilReady(), worker.waitUntilReady()]);
  const finished = new Promise<void>((resolve, reject) => {
    let completed = 0;
    worker.on("completed", () => ++completed === jobs && resolve()).on("error", reject);
  });
  const batchOfJobs = BODIES.slice(0, batch).map((data) => ({ name: "job", data }));
  const add = (): Promise<unknown> =>
    batch === 1 ? queue.add("job", BODIES[0]) : queue.addBulk(batchOfJobs);
  const ms = await milliseconds(() =>
    Promise.all([inParallel(jobs / batch, callers, add), finished]),
  );
  await close();
  return (jobs / ms) * 1000;
}

function inBatches(jobs: number): Workload {
  return { name: "", jobs, batch: BATCH, callers: 4 };
}

async function receiveMs(queue: QueueClient): Promise<number> {
  const start = performance.now();
  const jobs = await queue.receive();
  const ms = performance.now() - start;
  await queue.report("ack", jobs);
  return ms;
}

async function backlogFigures(api: Client): Promise<Figure[]> {
  progress(`Sending ${BACKLOG.toLocaleString("en-US")} jobs`);
  const source = await createPrimitive(api, "queue");
  const long = new QueueClient(api, source);
  await sendAll(long, inBatches(BACKLOG + FINISHED_ON_FORK));
  const forked = new QueueClient(api, await fork(api, source));
  await finishAll(forked, inBatches(FINISHED_ON_FORK));

  const figures: Figure[] = [];
  for (const [name, queue] of [
    ["Queue receive, 1M jobs waiting", long],
    ["The same on a fork, after 100,000 acks", forked],
  ] as const) {
    const short = new QueueClient(api, await createPrimitive(api, "queue"));
    await sendAll(short, inBatches(SMALL_BACKLOG));
    const [ours, base] = await alternate(
      TIMED_RECEIVES,
      () => receiveMs(queue),
      () => receiveMs(short),
    );
    const peer = { name: "2,000 waiting", value: median(base) };
    figures.push({ name, unit: "ms", value: median(ours), peer, target: { atMost: 1.25 } });
  }
  return figures;
}

export default async function queue(): Promise<Figure[]> {
  const redis = await startRedis();
  const server = await benchServer();
  const primitive = await createPrimitive(server.api, "queue");
  const tools = ["queue_send", "queue_receive"];
  const { api } = await createKey(server.api, { group: primitive.group, tools });

  const figures: Figure[] = [];
  for (const load of WORKLOADS) {
    progress(`Jobs: ${load.name}`);
    const [ours, bull] = await alternate(
      ROUNDS,
      () => ourRate(new QueueClient(api, primitive), load),
      () => bullRate(redis, load),
    );
    figures.push({
      name: `Queue send, receive and ack, ${load.name}`,
      unit: "jobs/s",
      value: median(ours),
      peer: { name: "BullMQ", value: median(bull) },
      target: load.target,
    });
  }
  return [...figures, ...(await backlogFigures(server.api))];
}
