// Gets at the end of a chain of forks, against gets at its root. Every ancestor stays alive.
import { benchServer, type Figure, progress } from "@/bench/harness";
import { filledStore, getRequests, keyAt, range, valueFor } from "@/bench/kv-data";
import { compareLoads, wrkLoad } from "@/bench/wrk";
import { ok } from "@/e2e/support/client";
import { fork } from "@/e2e/support/fixtures";

const KEYS = 100_000;
const DEPTH = 1_000;
const WRITES_PER_FORK = 10;
/** A prime, so that the writes spread over the store and never repeat a key. */
const STRIDE = 7_919;

export default async function depth(): Promise<Figure[]> {
  const { api } = await benchServer();
  const root = await filledStore(api, KEYS);

  progress(`Forking ${DEPTH} times`);
  const written: { key: string; value: string }[] = [];
  let tip = root;
  for (const generation of range(DEPTH)) {
    tip = await fork(api, tip, { name: `generation-${generation}` });
    const items = range(WRITES_PER_FORK).map((offset) => ({
      key: keyAt(((written.length + offset) * STRIDE) % KEYS),
      value: valueFor(`${generation} ${offset}`),
    }));
    await ok(api.post(`${tip.path}/mset`, { items }));
    written.push(...items);
  }

  progress("Gets");
  const figures = await compareLoads(
    "KV get, 1,000 forks deep",
    wrkLoad(api, getRequests(tip, range(KEYS))),
    { name: "the root", load: wrkLoad(api, getRequests(root, range(KEYS))) },
    { atLeast: 0.75 },
  );

  for (const { key, value } of written) {
    const entry = await ok(api.get(`${tip.path}/keys/${key}`));
    if (entry.value !== value) throw new Error(`The last fork has the wrong value for ${key}.`);
  }
  return figures;
}
