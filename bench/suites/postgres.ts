// One server on PostgreSQL, beside pgbench reading and upserting as many rows of a plain table in
// the same cluster, with prepared statements. We also speak HTTP, check a scoped key and write an
// audit entry, so pgbench is the ceiling of an app that makes one query a call, not a peer to beat.
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { benchServer, type Figure, percentile, progress } from "@/bench/harness";
import { filledStore, getRequests, putRequests, range, valueFor } from "@/bench/kv-data";
import { tempFolder } from "@/bench/peer";
import { startPostgres } from "@/bench/postgres";
import { compareSizes, SMALL } from "@/bench/sizes";
import { compareLoads, type Load, wrkLoad } from "@/bench/wrk";
import { createKey, fork, type Primitive, snapshot } from "@/e2e/support/fixtures";
import { createDatabase, postgresProgram, psql } from "@/e2e/support/postgres";

const KEYS = 100_000;
const ROUNDS = { rounds: 3, seconds: 3 };
/** As `keyAt`, in SQL. */
const KEY = "'user:' || lpad(:id::text, 8, '0')";

function pgbenchLoad(url: string, statement: string): Load {
  return async (seconds) => {
    const cwd = tempFolder();
    writeFileSync(join(cwd, "script"), `\\set id random(0, ${KEYS - 1})\n${statement};`);
    const options = ["-n", "-Mprepared", "-c64", `-T${seconds}`, "-fscript"];
    const args = [...options, "--log", "--sampling-rate=0.1", url];
    const { stdout } = await promisify(execFile)(postgresProgram("pgbench"), args, { cwd });
    const log = readdirSync(cwd).find((name) => name !== "script") as string;
    const lines = readFileSync(join(cwd, log), "utf8").trim().split("\n");
    const microseconds = lines.map((line) => Number(line.split(" ")[2]));
    return {
      count: Number(/actually processed: (\d+)/.exec(stdout)?.[1]),
      perSecond: Number(/tps = ([\d.]+)/.exec(stdout)?.[1]),
      p99Milliseconds: percentile(microseconds, 0.99) / 1000,
    };
  };
}

export default async function postgres(): Promise<Figure[]> {
  const { url } = await startPostgres();
  const plain = await createDatabase(url, "plain");
  await psql(
    plain,
    "CREATE TABLE kv (key text PRIMARY KEY, value text)",
    `INSERT INTO kv SELECT ${KEY.replace(":id", "id")}, '${valueFor("old")}'
     FROM generate_series(0, ${KEYS - 1}) AS id`,
    "VACUUM ANALYZE",
  );
  const ours = await createDatabase(url, "ours");
  const env = {
    PRIMITIVES_DATABASE_URL: ours,
    PRIMITIVES_BLOB_URL: pathToFileURL(tempFolder()).href,
    PRIMITIVES_MASTER_KEY: randomBytes(32).toString("hex"),
  };
  const { api: admin } = await benchServer({ env });
  const store = await filledStore(admin, KEYS);
  const stores: [Primitive, Primitive] = [store, await filledStore(admin, SMALL)];
  await psql(ours, "VACUUM ANALYZE");
  const { api } = await createKey(admin, { group: store.group, tools: ["kv_get", "kv_set"] });
  const indexes = range(KEYS);

  progress("Gets");
  const gets = await compareLoads(
    "KV get on PostgreSQL",
    wrkLoad(api, getRequests(store, indexes)),
    { name: "pgbench", load: pgbenchLoad(plain, `SELECT value FROM kv WHERE key = ${KEY}`) },
    undefined,
    ROUNDS,
  );

  progress("Puts");
  const upsert = `INSERT INTO kv VALUES (${KEY}, '${valueFor("new")}')
    ON CONFLICT (key) DO UPDATE SET value = excluded.value`;
  const puts = await compareLoads(
    "KV put on PostgreSQL",
    wrkLoad(api, putRequests(store, indexes)),
    { name: "pgbench", load: pgbenchLoad(plain, upsert) },
    undefined,
    ROUNDS,
  );

  progress("Snapshots and forks");
  return [
    ...gets,
    ...puts,
    await compareSizes(admin, "Snapshot on PostgreSQL", stores, (each) => snapshot(admin, each)),
    await compareSizes(admin, "Fork on PostgreSQL", stores, (each) => fork(admin, each)),
  ];
}
