// Point reads and single-row inserts over HTTP, against D1 on workerd. We sync each insert to disk
// before we answer, check a scoped key and write an audit entry.
import { startD1 } from "@/bench/d1";
import { benchServer, type Figure, progress } from "@/bench/harness";
import { range, valueFor } from "@/bench/kv-data";
import { compareLoads, type Load, wrkLoad } from "@/bench/wrk";
import { type Client, ok } from "@/e2e/support/client";
import { createKey } from "@/e2e/support/fixtures";
import { createDatabase, ENDLESS } from "@/e2e/support/sql";

const ROWS = 100_000;
const SETUP = [
  "CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT NOT NULL)",
  `${ENDLESS} INSERT INTO notes SELECT i, hex(randomblob(100)) FROM n LIMIT ${ROWS}`,
];

export default async function db(): Promise<Figure[]> {
  progress("Loading both databases");
  const d1 = await startD1();
  for (const sql of SETUP) await ok(d1.post("/", { sql }));
  const server = await benchServer();
  const ours = await createDatabase(server.api, SETUP.join(";"));
  const tools = ["db_query", "db_execute"];
  const { api } = await createKey(server.api, { group: "default", tools });

  const compare = (
    name: string,
    bodies: object[],
    connections: number,
    atLeast: number,
  ): Promise<Figure[]> => {
    progress(name);
    const load = (client: Client, path: string): Load =>
      wrkLoad(
        client,
        bodies.map((body) => ({ method: "POST", path, body: JSON.stringify(body) })),
        connections,
      );
    const peer = { name: "D1", load: load(d1, "/") };
    const length = { rounds: 3, seconds: 3 };
    return compareLoads(name, load(api, `${ours.path}/query`), peer, { atLeast }, length);
  };

  const reads = range(ROWS).map((index) => ({
    sql: "SELECT * FROM notes WHERE id = ?",
    params: [index + 1],
  }));
  const inserts = range(10_000).map((index) => ({
    sql: "INSERT INTO notes (text) VALUES (?)",
    params: [valueFor(index)],
  }));
  return [
    ...(await compare("SQL point read", reads, 64, 5)),
    ...(await compare("SQL insert", inserts, 64, 5)),
    ...(await compare("SQL point read, one client", reads, 1, 2)),
    ...(await compare("SQL insert, one client", inserts, 1, 2)),
  ];
}
