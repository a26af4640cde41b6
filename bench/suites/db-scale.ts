// Branches and restores of a 1 GB database, and 1,000 databases used in turn.
import { readdirSync } from "node:fs";
import {
  alternate,
  anonymousMegabytes,
  benchServer,
  type Figure,
  inParallel,
  median,
  milliseconds,
  progress,
} from "@/bench/harness";
import { range } from "@/bench/kv-data";
import { type Client, ok } from "@/e2e/support/client";
import { snapshot, uniqueName } from "@/e2e/support/fixtures";
import { createDatabase, ENDLESS, type Sql, workerPids } from "@/e2e/support/sql";
import { MAX_SQL_WORKER_CONNECTIONS, MAX_SQL_WORKERS } from "@/lib/core/limits";

const DATABASES = 1_000;
/** Four rows fill a 4 KiB page, so a thousand rows are a megabyte. */
const ROW = "randomblob(1000)";

function filled(api: Client, megabytes: number): Promise<Sql> {
  return createDatabase(
    api,
    `CREATE TABLE t (id INTEGER PRIMARY KEY, data);
     ${ENDLESS} INSERT INTO t SELECT i, ${ROW} FROM n LIMIT ${megabytes * 1000}`,
  );
}

async function largeAgainstSmall(): Promise<Figure[]> {
  progress("Loading 1 GB");
  const { api } = await benchServer();
  const [large, small] = [await filled(api, 1000), await filled(api, 1)];
  const compare = async (
    name: string,
    rounds: number,
    time: (db: Sql) => Promise<number>,
  ): Promise<Figure> => {
    progress(name);
    const [largeTimes, smallTimes] = await alternate(
      rounds,
      () => time(large),
      () => time(small),
    );
    const peer = { name: "1 MB", value: median(smallTimes) };
    return { name: `${name}, 1 GB`, unit: "ms", value: median(largeTimes), peer };
  };
  const change = (db: Sql): Promise<unknown> =>
    ok(db.query(`UPDATE t SET data = ${ROW} WHERE id IN (1, 500, 1000)`));
  const read = (db: Sql): Promise<unknown> => db.value("SELECT data FROM t WHERE id = 500");

  const branching = await compare("Branch", 100, async (db) => {
    await change(db);
    return milliseconds(() => db.branchOff(uniqueName("branch")));
  });
  const restoring = await compare("First query after a restore of 3 rows", 20, async (db) => {
    const start = await snapshot(api, db.primitive);
    await change(db);
    await ok(api.post(`${db.path}/restore`, { snapshot: start }));
    return milliseconds(() => read(db));
  });
  const firstQuery = await compare("First query on a new branch", 3, async (db) => {
    const branch = await db.branchOff(uniqueName("branch"));
    return milliseconds(() => read(branch));
  });
  const rebuilding = await compare(
    "First query on a branch whose source has moved on",
    1,
    async (db) => {
      // So that no earlier branch has a file to copy either.
      await change(db);
      const branch = await db.branchOff(uniqueName("branch"));
      await change(db);
      return milliseconds(() => read(branch));
    },
  );
  return [{ ...branching, target: { atMost: 1.5 } }, firstQuery, rebuilding, restoring];
}

async function manyInTurn(): Promise<Figure[]> {
  progress("Using 1,000 databases in turn");
  const { api, pid } = await benchServer();
  const all: Sql[] = [];
  await inParallel(DATABASES, 16, async () => {
    all.push(await createDatabase(api, "CREATE TABLE t (a)"));
  });
  const rounds: { time: number; workers: number; files: number; megabytes: number }[] = [];
  for (const round of range(5)) {
    const time = await milliseconds(() =>
      inParallel(DATABASES, 16, (index) =>
        ok((all[index] as Sql).query("INSERT INTO t VALUES (?)", [round])),
      ),
    );
    const processes = [pid, ...workerPids(pid)];
    rounds.push({
      time,
      workers: processes.length - 1,
      files: Math.max(...processes.map((each) => readdirSync(`/proc/${each}/fd`).length)),
      megabytes: processes.reduce((sum, each) => sum + anonymousMegabytes(each), 0),
    });
  }
  const peak = (name: string, unit: keyof (typeof rounds)[0], atMost: number): Figure => ({
    name: `1,000 databases: ${name}`,
    unit,
    value: Math.max(...rounds.map((round) => round[unit])),
    target: { atMost },
  });
  const rate = (DATABASES / median(rounds.map(({ time }) => time))) * 1000;
  return [
    { name: "1,000 databases: inserts in turn", unit: "req/s", value: rate },
    peak("SQL processes", "workers", MAX_SQL_WORKERS),
    // Three for each connection, and Node's own.
    peak("most open files in a process", "files", 3 * MAX_SQL_WORKER_CONNECTIONS + 64),
    peak("memory of all processes", "megabytes", 1000),
  ];
}

export default async function dbScale(): Promise<Figure[]> {
  return [...(await manyInTurn()), ...(await largeAgainstSmall())];
}
