// KV against Redis behind webdis, one key a call and a hundred. Both sync each write to disk before
// they answer. We also check a scoped key and write an audit entry; webdis checks nothing.
import { randomInt } from "node:crypto";
import { benchServer, type Figure, inParallel, median, progress } from "@/bench/harness";
import { filledStore, getRequests, keyAt, putRequests, range, valueFor } from "@/bench/kv-data";
import { askRedis, type Redis, startRedis, startWebdis } from "@/bench/redis";
import { type Load, type LoadRequest, wrkLoad } from "@/bench/wrk";
import { ok } from "@/e2e/support/client";
import { createKey } from "@/e2e/support/fixtures";

const KEYS = 100_000;
const BATCH = 100;
const ROUNDS = 3;
const SECONDS = 2;

/** One key a call, and a batch a call. */
type Loads = [single: Load, batch: Load];

function command(...words: string[]): LoadRequest {
  return { method: "POST", path: "/", body: words.join("/") };
}

function pairs(indexes: number[], seed: string): string[] {
  return indexes.flatMap((index) => [keyAt(index), valueFor(`${seed} ${index}`)]);
}

/** webdis answers 200 even for an error or a missing key, so wrk alone would not notice. */
async function requireCalls(redis: Redis, names: string[]): Promise<void> {
  // Not through webdis, which can give a new connection an answer that was meant for a closed one.
  const text = await askRedis(redis, "info", "commandstats");
  for (const name of names) {
    if (new RegExp(`cmdstat_${name}:.*rejected_calls=0,failed_calls=0`).test(text)) continue;
    throw new Error(`Redis did not run every ${name}:\n${text}`);
  }
  if (Number(await askRedis(redis, "dbsize")) !== KEYS) throw new Error("Redis lacks some keys.");
}

async function compare(
  verb: string,
  ours: Loads,
  theirs: Loads,
  atLeast: number,
): Promise<Figure[]> {
  progress(`${verb} and m${verb}`);
  const loads = [...ours, ...theirs].map((load) => ({ load, rates: [] as number[] }));
  for (const { load } of loads) await load(SECONDS);
  for (let round = 0; round < ROUNDS; round++) {
    for (const { load, rates } of loads) rates.push((await load(SECONDS)).perSecond);
  }
  const [single = 0, batch = 0, theirSingle = 0, theirBatch = 0] = loads.map(({ rates }) =>
    median(rates),
  );
  const batched = { name: `KV m${verb} of ${BATCH}`, unit: "keys/s", value: batch * BATCH };
  return [
    {
      name: `KV ${verb}`,
      unit: "req/s",
      value: single,
      peer: { name: "webdis", value: theirSingle },
    },
    { ...batched, peer: { name: `our ${verb}`, value: single }, target: { atLeast } },
    { ...batched, peer: { name: `webdis's ${verb}`, value: theirSingle }, target: { atLeast } },
    { ...batched, peer: { name: `webdis's m${verb}`, value: theirBatch * BATCH } },
  ];
}

export default async function redis(): Promise<Figure[]> {
  const peer = await startRedis();
  const webdis = await startWebdis(peer);
  await inParallel(KEYS / BATCH, 8, (batch) => {
    const indexes = range(BATCH).map((offset) => batch * BATCH + offset);
    return ok(webdis.post("/", command("MSET", ...pairs(indexes, "old")).body));
  });
  const server = await benchServer();
  const store = await filledStore(server.api, KEYS);
  const { api } = await createKey(server.api, { group: store.group, tools: ["kv_get", "kv_set"] });
  const indexes = range(KEYS);
  const batches = range(KEYS / BATCH).map(() => range(BATCH).map(() => randomInt(KEYS)));
  const posts = (verb: string, bodyOf: (batch: number[]) => object): Load =>
    wrkLoad(
      api,
      batches.map((batch) => ({
        method: "POST",
        path: `${store.path}/${verb}`,
        body: JSON.stringify(bodyOf(batch)),
      })),
    );

  const gets = await compare(
    "get",
    [
      wrkLoad(api, getRequests(store, indexes)),
      posts("mget", (batch) => ({ keys: batch.map(keyAt) })),
    ],
    [
      wrkLoad(
        webdis,
        indexes.map((index) => ({ method: "GET", path: `/GET/${keyAt(index)}` })),
      ),
      wrkLoad(
        webdis,
        batches.map((batch) => command("MGET", ...batch.map(keyAt))),
      ),
    ],
    4,
  );
  const sets = await compare(
    "set",
    [
      wrkLoad(api, putRequests(store, indexes)),
      posts("mset", (batch) => ({
        items: batch.map((index) => ({ key: keyAt(index), value: valueFor(`batch ${index}`) })),
      })),
    ],
    [
      wrkLoad(
        webdis,
        indexes.map((index) => command("SET", ...pairs([index], "new"))),
      ),
      wrkLoad(
        webdis,
        batches.map((batch) => command("MSET", ...pairs(batch, "batch"))),
      ),
    ],
    2,
  );
  await requireCalls(peer, ["get", "mget", "set", "mset"]);
  return [...gets, ...sets];
}
