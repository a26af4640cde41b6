// The same calls on a large workspace and on one a tenth of its size, each on a server of its own.
import { randomInt } from "node:crypto";
import {
  alternate,
  benchServer,
  type Figure,
  inParallel,
  median,
  milliseconds,
  progress,
} from "@/bench/harness";
import { keyAt } from "@/bench/kv-data";
import {
  addSnapshots,
  CHORES,
  importedStore,
  sized,
  spelled,
  untilNoRow,
} from "@/bench/large-data";
import { type Answer, type Client, ok } from "@/e2e/support/client";
import { createGroup, createPrimitive, snapshot } from "@/e2e/support/fixtures";
import type { TestServer } from "@/e2e/support/server";

const LARGE = { keys: sized(10_000_000), primitives: sized(100_000), snapshots: sized(10_000) };
const PRIMITIVES_PER_GROUP = 10;
const CALLS = 60;
const STARTS = 5;

interface Workspace {
  server: TestServer;
  keys: number;
  /** The path of the store that has the keys and the snapshots. */
  store: string;
}

/** Half are in one group, and the rest in small groups that are forks of one template. */
async function addPrimitives(api: Client, count: number): Promise<void> {
  progress(`Making ${spelled(count)} primitives`);
  const template = await createGroup(api);
  await inParallel(PRIMITIVES_PER_GROUP, 1, (index) =>
    createPrimitive(api, "kv", template, `notes-${index}`),
  );
  await inParallel(count / 2 / PRIMITIVES_PER_GROUP - 1, 8, (index) =>
    ok(api.post(`/v1/groups/${template}/fork`, { name: `agent-${index}` })),
  );
  await inParallel(count / 2, 32, (index) => createPrimitive(api, "kv", "default", `run-${index}`));
  await createPrimitive(api, "vault", "default", "newest");
}

async function workspaceOf(share: number): Promise<Workspace> {
  const server = await benchServer();
  const { api } = server;
  const keys = LARGE.keys * share;
  const store = await importedStore(api, keys);
  await snapshot(api, store, "oldest");
  await addSnapshots(api, store, LARGE.snapshots * share - 1);
  await addPrimitives(api, LARGE.primitives * share);
  // What clean-up costs other calls is the `background` suite's matter.
  progress(
    `Clean-up ended ${Math.round(await milliseconds(() => untilNoRow(server.dataDir, CHORES)))} ms later`,
  );
  return { server, keys, store: store.path };
}

type Case = (api: Client, store: string, someKey: string) => Promise<Answer>;

const CASES: Record<string, Case> = {
  "Get a key": (api, store, key) => api.get(`${store}/keys/${key}`),
  "Get a key that every snapshot has another value of": (api, store) =>
    api.get(`${store}/keys/${keyAt(0)}`),
  "Get that key at the oldest snapshot": (api, store) =>
    api.get(`${store}/keys/${keyAt(0)}?snapshot=oldest`),
  "Set a key": (api, store, key) => api.put(`${store}/keys/${key}`, { value: 1 }),
  "List 100 keys": (api, store, key) => api.get(`${store}/keys?values=1&start=${key}`),
  "List 100 keys from that key": (api, store) => api.get(`${store}/keys?values=1`),
  "List prefixes": (api, store) => api.get(`${store}/keys?delimiter=:`),
  Stats: (api, store) => api.get(`${store}/stats`),
  "List 100 snapshots": (api, store) => api.get(`${store}/snapshots?limit=100`),
  "List a store's audit entries": (api, store) => api.get(`${store}/audit`),
  "List primitives": (api) => api.get("/v1/primitives"),
  "List those of a rare type": (api) => api.get("/v1/primitives?type=vault"),
  "List those of a rare type in a group": (api) =>
    api.get("/v1/primitives?type=vault&group=default"),
  "List those of a common name": (api) => api.get("/v1/primitives?name=notes-1"),
  "Find one by group and name": (api) => api.get("/v1/primitives?name=notes-1&group=default"),
  "Search for a common part of a name": (api) => api.get("/v1/primitives?search=notes"),
  "List groups": (api) => api.get("/v1/groups?limit=50"),
  Usage: (api) => api.get("/v1/usage"),
  Snapshot: (api, store) => api.post(`${store}/snapshots`),
  Fork: (api, store) => api.post(`${store}/fork`),
  "Fork the oldest snapshot": (api, store) => api.post(`${store}/fork`, { snapshot: "oldest" }),
  // These three look at every group, snapshot or primitive.
  "Workspace totals": (api) => api.get("/v1/workspace"),
  "List all snapshots in one answer": (api, store) => api.get(`${store}/snapshots`),
  "Search for a rare part of a name": (api) => api.get("/v1/primitives?search=newest"),
};

async function timeCall({ server, store, keys }: Workspace, call: Case): Promise<number> {
  const start = performance.now();
  const answer = await call(server.api, store, keyAt(randomInt(keys)));
  const ms = performance.now() - start;
  await ok(answer);
  return ms;
}

async function timeStart({ server, store }: Workspace): Promise<number> {
  await server.stop();
  return milliseconds(async () => ok((await server.start()).api.get(`${store}/keys/${keyAt(1)}`)));
}

export default async function scale(): Promise<Figure[]> {
  const [large, small] = await Promise.all([workspaceOf(1), workspaceOf(0.1)]);
  async function compare(
    name: string,
    rounds: number,
    time: (on: Workspace) => Promise<number>,
  ): Promise<Figure> {
    const [ours, base] = await alternate(
      rounds,
      () => time(large),
      () => time(small),
    );
    const peer = { name: "a tenth", value: median(base) };
    return {
      name: `At scale: ${name}`,
      unit: "ms",
      value: median(ours),
      peer,
      target: { atMost: 2 },
    };
  }

  // Starting anew also leaves both servers' code equally cold.
  const figures = [await compare("Start, to the first read", STARTS, timeStart)];
  for (const [name, call] of Object.entries(CASES)) {
    figures.push(await compare(name, CALLS, (on) => timeCall(on, call)));
  }
  return figures;
}
