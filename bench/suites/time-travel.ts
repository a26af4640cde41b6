// Diff and merge on a small store and a large one, a group's checkpoint, and the delay of a watch.

import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout } from "node:timers/promises";
import {
  alternate,
  benchServer,
  defer,
  type Figure,
  inParallel,
  median,
  milliseconds,
  percentile,
  progress,
} from "@/bench/harness";
import { filledStore, keyAt, range, valueFor } from "@/bench/kv-data";
import { type Client, ok } from "@/e2e/support/client";
import {
  createGroup,
  createPrimitive,
  fork,
  type Primitive,
  snapshot,
} from "@/e2e/support/fixtures";

const SMALL = 1_000;
const LARGE = 1_000_000;
const CHANGES = 10;
const ROUNDS = 200;
const GROUP_SIZE = 100;
const WATCHERS = 1_000;
const WATCHED_WRITES = 500;

type Times = Record<"Diff" | "Merge", number>;

/** Changes keys from all over a new fork, and times its review and its merge. */
async function reviewAndMerge(api: Client, store: Primitive, size: number): Promise<Times> {
  const trial = await fork(api, store);
  const offset = Math.floor((Math.random() * size) / CHANGES);
  const items = range(CHANGES).map((index) => ({
    key: keyAt(offset + (index * size) / CHANGES),
    value: valueFor(trial.id),
  }));
  await ok(api.post(`${trial.path}/mset`, { items }));
  const found: number[] = [];
  const times = {
    Diff: await milliseconds(async () =>
      found.push((await ok(api.get(`${trial.path}/diff?from=base`))).data.length),
    ),
    Merge: await milliseconds(async () =>
      found.push((await ok(api.post(`${store.path}/merge`, { fork: trial.id }))).applied),
    ),
  };
  if (found.some((count) => count !== CHANGES)) throw new Error(`Found ${found} changes.`);
  await ok(api.delete(trial.path));
  return times;
}

async function diffAndMerge(api: Client): Promise<Figure[]> {
  const [large, small] = [await filledStore(api, LARGE), await filledStore(api, SMALL)];
  const [largeTimes, smallTimes] = await alternate(
    ROUNDS,
    () => reviewAndMerge(api, large, LARGE),
    () => reviewAndMerge(api, small, SMALL),
  );
  return (["Diff", "Merge"] as const).map((step) => ({
    name: `${step} of 10 changes, 1,000,000 keys`,
    unit: "ms",
    value: median(largeTimes.map((times) => times[step])),
    peer: { name: "1,000 keys", value: median(smallTimes.map((times) => times[step])) },
    target: { atMost: 2 },
  }));
}

async function createStores(api: Client, count: number, group?: string): Promise<Primitive[]> {
  return Promise.all(range(count).map(() => createPrimitive(api, "kv", group)));
}

/** What a call captures is written just before it, so that none is a no-op. */
async function checkpoint(api: Client): Promise<Figure> {
  progress("Checkpoints");
  const group = await createGroup(api);
  const stores = await createStores(api, GROUP_SIZE, group);
  async function timed(written: Primitive[], action: () => Promise<unknown>): Promise<number> {
    await Promise.all(written.map(({ path }) => ok(api.post(`${path}/incr`, { key: "n" }))));
    // So that neither pays for the end of those writes.
    await setTimeout(5);
    return milliseconds(action);
  }
  const [checkpoints, snapshots] = await alternate(
    ROUNDS / 2,
    () => timed(stores, () => ok(api.post(`/v1/groups/${group}/checkpoints`))),
    () => timed(stores.slice(0, 1), () => snapshot(api, stores[0] as Primitive)),
  );
  return {
    name: "Checkpoint of 100 primitives",
    unit: "ms",
    value: median(checkpoints),
    peer: { name: "one snapshot", value: median(snapshots) },
    target: { atMost: 10 },
  };
}

/** A bare socket, since one process stands in for a thousand clients. */
async function openWatch(api: Client, store: Primitive, onEvent: () => void): Promise<() => void> {
  const { hostname: host, port } = new URL(api.url);
  const buffer = Buffer.alloc(4096);
  const socket = connect({
    host,
    port: Number(port),
    onread: {
      buffer,
      callback(length) {
        if (buffer.toString("latin1", 0, length).includes("\ndata: ")) onEvent();
        else socket.emit("opened");
        return true;
      },
    },
  });
  socket.write(
    `GET ${store.path}/watch HTTP/1.1\r\nhost: ${host}\r\nauthorization: Bearer ${api.key}\r\n\r\n`,
  );
  await once(socket, "opened");
  defer(() => socket.destroy());
  return () => socket.destroy();
}

/** From a write's answer to its event, for every watcher of the store. An earlier event counts as 0. */
async function watchDelay(api: Client, storeCount: number): Promise<Figure> {
  const where = storeCount === 1 ? "one primitive" : `${storeCount} primitives`;
  progress(`Watching ${where}`);
  const stores = await createStores(api, storeCount);
  let arrivals: number[] = [];
  let onLast = (): void => {};
  function onEvent(): void {
    if (arrivals.push(performance.now()) === WATCHERS / storeCount) onLast();
  }
  const closers: (() => void)[] = [];
  await inParallel(WATCHERS, 16, async (index) =>
    closers.push(await openWatch(api, stores[index % storeCount] as Primitive, onEvent)),
  );

  const delays: number[] = [];
  for (const index of range(WATCHED_WRITES)) {
    arrivals = [];
    const delivered = new Promise<void>((resolve) => {
      onLast = resolve;
    });
    await ok(api.put(`${stores[index % storeCount]?.path}/keys/k`, { value: index }));
    const answeredAt = performance.now();
    await delivered;
    delays.push(...arrivals.map((at) => Math.max(0, at - answeredAt)));
    await setTimeout(2);
  }
  for (const close of closers) close();
  progress(`Median ${median(delays).toFixed(2)} ms`);
  return {
    name: `Watch event after the answer, p99, 1,000 watchers on ${where}`,
    unit: "ms",
    value: percentile(delays, 0.99),
    target: { atMost: 10 },
  };
}

export default async function timeTravel(): Promise<Figure[]> {
  const { api } = await benchServer();
  const figures = [await checkpoint(api), await watchDelay(api, 100), await watchDelay(api, 1)];
  return [...(await diffAndMerge(api)), ...figures];
}
