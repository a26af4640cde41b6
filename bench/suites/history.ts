// Snapshot, fork and restore over HTTP, on a small store and a large one, and the server's memory.
// Both stores share one server, so that neither runs on warmer code than the other.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  alternate,
  anonymousMegabytes,
  benchServer,
  defer,
  type Figure,
  median,
  progress,
} from "@/bench/harness";
import { filledStore, getRequests, keyAt, range, valueFor } from "@/bench/kv-data";
import { tempFolder } from "@/bench/peer";
import { startPostgres } from "@/bench/postgres";
import { compareSizes, SMALL } from "@/bench/sizes";
import { wrkLoad } from "@/bench/wrk";
import { ok } from "@/e2e/support/client";
import { fork, type Primitive, snapshot } from "@/e2e/support/fixtures";

const LARGE = 1_000_000;

/** The median time that psql reports for a copy, with the faster of PostgreSQL's strategies. */
async function templateCopyMilliseconds(): Promise<number> {
  progress("Loading PostgreSQL");
  const { psql } = await startPostgres();
  const rows = join(tempFolder(), "rows.tsv");
  const lines = range(LARGE).map((index) => `${keyAt(index)}\t${valueFor(index)}\n`);
  writeFileSync(rows, lines.join(""));
  await psql("postgres", "CREATE DATABASE source");
  await psql(
    "source",
    "CREATE TABLE kv (key text, value text)",
    `\\copy kv FROM '${rows}'`,
    "ALTER TABLE kv ADD PRIMARY KEY (key)",
    "VACUUM",
  );
  const copy = async (strategy: string): Promise<number> => {
    const create = `CREATE DATABASE copy TEMPLATE source STRATEGY ${strategy}`;
    const output = await psql("postgres", "CHECKPOINT", "\\timing on", create);
    await psql("postgres", "DROP DATABASE copy");
    return Number(/Time: ([\d.]+) ms/.exec(output)?.[1]);
  };
  const times = await alternate(
    3,
    () => copy("FILE_COPY"),
    () => copy("WAL_LOG"),
  );
  return Math.min(...times.map(median));
}

export default async function history(): Promise<Figure[]> {
  const { api, pid } = await benchServer();
  let peakMegabytes = 0;
  const sampler = setInterval(() => {
    peakMegabytes = Math.max(peakMegabytes, anonymousMegabytes(pid));
  }, 100);
  defer(() => clearInterval(sampler));

  const large = await filledStore(api, LARGE);
  const stores: [Primitive, Primitive] = [large, await filledStore(api, SMALL)];
  progress("Reading across the large store, to fill its caches");
  await wrkLoad(
    api,
    getRequests(
      large,
      range(LARGE / 5).map((index) => index * 5),
    ),
  )(5);

  progress("Snapshots, forks and restores");
  for (const store of stores) await snapshot(api, store, "start");
  const snapshots = await compareSizes(api, "Snapshot", stores, (store) => snapshot(api, store));
  const forks = await compareSizes(api, "Fork", stores, (store) => fork(api, store));
  const restores = await compareSizes(api, "Restore", stores, (store) =>
    ok(api.post(`${store.path}/restore`, { snapshot: "start" })),
  );
  clearInterval(sampler);

  const peer = { name: "PostgreSQL template copy", value: await templateCopyMilliseconds() };
  return [
    snapshots,
    forks,
    restores,
    { ...forks, peer, target: { atMost: 0.01 } },
    {
      name: "Peak memory, 1,000,000 keys",
      unit: "MB",
      value: peakMegabytes,
      target: { atMost: 400 },
    },
  ];
}
