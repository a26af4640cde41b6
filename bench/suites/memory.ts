// Recall over 100,000 memories by words and by vector, and what an index build costs other callers.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { benchServer, type Figure, milliseconds, percentile, progress } from "@/bench/harness";
import { MadeUpTalk, rememberAll } from "@/bench/memory-data";
import { plainFts } from "@/bench/plain-fts";
import { type Client, ok } from "@/e2e/support/client";
import { createPrimitive, fork, type Primitive } from "@/e2e/support/fixtures";
import type { TestServer } from "@/e2e/support/server";

const MEMORIES = 100_000;
const THREAD_LENGTH = 25;
const DIMENSIONS = 384;

async function recall(api: Client, store: Primitive, body: object): Promise<void> {
  const { data } = await ok(api.post(`${store.path}/recall`, body));
  if (data.length === 0) throw new Error(`Nothing was recalled for ${JSON.stringify(body)}.`);
}

async function p95<Input>(inputs: Input[], call: (input: Input) => unknown): Promise<number> {
  const times: number[] = [];
  for (const input of inputs) times.push(await milliseconds(async () => call(input)));
  return percentile(times, 0.95);
}

function time(name: string, value: number): Figure {
  return { name, unit: "ms", value };
}

/** Deletes the indexes, and times other callers while the first recall rebuilds the large one. */
async function rebuild(server: TestServer, large: Primitive, query: string): Promise<Figure[]> {
  await server.stop();
  rmSync(join(server.dataDir, "cache", "memory"), { recursive: true });
  const { api } = await server.start();
  const kv = await createPrimitive(api, "kv");
  const small = await createPrimitive(api, "memory");
  await ok(api.put(`${kv.path}/keys/key`, { value: 1 }));
  await rememberAll(api, small, 1, () => ({ text: query }));
  await recall(api, small, { query });

  let isBuilding = true;
  const build = milliseconds(() => recall(api, large, { query })).finally(() => {
    isBuilding = false;
  });
  async function slowest(call: () => Promise<unknown>): Promise<number> {
    let worst = 0;
    while (isBuilding) worst = Math.max(worst, await milliseconds(call));
    return worst;
  }
  const [total, get, otherRecall] = await Promise.all([
    build,
    slowest(() => ok(api.get(`${kv.path}/keys/key`))),
    slowest(() => recall(api, small, { query })),
  ]);
  return [
    time("Index rebuild, 100,000 memories", total),
    { ...time("Slowest KV get during the rebuild", get), target: { atMost: 50 } },
    time("Slowest recall on another primitive during the rebuild", otherRecall),
  ];
}

async function words(server: TestServer, talk: MadeUpTalk): Promise<Figure[]> {
  const { api } = server;
  const store = await createPrimitive(api, "memory");
  const texts = Array.from({ length: MEMORIES }, () => talk.turn());
  const questions = Array.from({ length: 500 }, () => talk.question());
  const query = talk.question();
  progress("Remembering");
  const loadMs = await milliseconds(async () => {
    await rememberAll(api, store, MEMORIES, (index) => ({
      text: texts[index],
      thread: `thread-${Math.floor(index / THREAD_LENGTH)}`,
    }));
    await recall(api, store, { query });
  });

  progress("Recalling by words");
  const ours = await p95(questions, (query) => recall(api, store, { query }));
  const plain = await p95(questions.slice(0, 200), plainFts(texts));
  const copy = await fork(api, store);
  const onFork = await milliseconds(() => recall(api, copy, { query }));
  const byWords = time("Word recall p95, 100,000 memories", ours);
  return [
    { name: "Remember and index, batches of 100", unit: "/s", value: (MEMORIES / loadMs) * 1000 },
    { ...byWords, target: { atMost: 20 } },
    { ...byWords, peer: { name: "plain FTS5, in process", value: plain }, target: { atMost: 0.5 } },
    time("First recall on a fork, 100,000 memories", onFork),
    ...(await rebuild(server, store, query)),
  ];
}

async function vectors(api: Client, talk: MadeUpTalk): Promise<Figure[]> {
  const store = await createPrimitive(api, "memory");
  progress("Remembering with vectors");
  await rememberAll(api, store, MEMORIES, () => ({
    text: talk.turn(),
    embedding: talk.vector(DIMENSIONS),
  }));
  await recall(api, store, { query: talk.question() });
  progress("Recalling by vector");
  const embeddings = Array.from({ length: 60 }, () => talk.vector(DIMENSIONS));
  const alone = await p95(embeddings, (embedding) => recall(api, store, { embedding }));
  const fused = await p95(embeddings, (embedding) =>
    recall(api, store, { embedding, query: talk.question() }),
  );
  return [
    time("Vector recall p95, 100,000 × 384", alone),
    time("Fused recall p95, 100,000 × 384", fused),
  ];
}

export default async function memory(): Promise<Figure[]> {
  const server = await benchServer();
  const talk = new MadeUpTalk();
  return [...(await words(server, talk)), ...(await vectors(server.api, talk))];
}
