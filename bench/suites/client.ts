// The client against the same calls written by hand, and whole runs of the CLI.
import { execFile } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { promisify } from "node:util";
import {
  benchServer,
  type Call,
  type Figure,
  median,
  milliseconds,
  progress,
  timeCalls,
} from "@/bench/harness";
import { CLI, cliEnvironment } from "@/e2e/support/cli";
import { ok } from "@/e2e/support/client";
import type { TestServer } from "@/e2e/support/server";
import { Primitives } from "@/lib/client";
import { MIB } from "@/lib/core/limits";

/** Many short rounds, so that both sides meet the same noise. */
const ROUNDS = 101;
const CALLS = 20;
const TRANSFER_ROUNDS = 7;
const CLI_RUNS = 21;
const VALUE = { title: "A note", tags: ["a", "b"], text: "x".repeat(150) };

/** A method, a path, and a JSON body if there is one. */
type Request = [string, string, object?];

async function compare(
  name: string,
  own: Call,
  peerName: string,
  peer: Call,
  [rounds, calls] = [ROUNDS, CALLS],
): Promise<Figure> {
  progress(`${name}, against ${peerName}`);
  const [ours, theirs] = await timeCalls(rounds, calls, own, peer);
  return {
    name: `Client: ${name}`,
    unit: "ms",
    value: ours,
    peer: { name: peerName, value: theirs },
    target: { atMost: 1.1 },
  };
}

async function byFetch(
  server: TestServer,
  method: string,
  path: string,
  body?: BodyInit,
): Promise<Response> {
  const headers = { authorization: `Bearer ${server.accountKey}` };
  const response = await fetch(server.url + path, { method, headers, body });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function clientFigures(server: TestServer, client: Primitives): Promise<Figure[]> {
  const kv = await client.create("kv", "notes");
  const db = await client.create("db", "app");
  const storage = await client.create("storage", "files");
  await kv.mset(Array.from({ length: 100 }, (_, index) => ({ key: `k${index}`, value: VALUE })));
  await db.exec("CREATE TABLE t (id INTEGER PRIMARY KEY, text); INSERT INTO t VALUES (1, 'one')");
  const [K, D, S] = [kv, db, storage].map(({ id }) => `/v1/primitives/${id}`);
  const select = { sql: "SELECT * FROM t WHERE id = ?", params: [1] };
  const cases: [string, Call, Request][] = [
    ["KV get", () => kv.get("k1"), ["GET", `${K}/keys/k1`]],
    ["KV set", () => kv.set("k1", VALUE), ["PUT", `${K}/keys/k1`, { value: VALUE }]],
    ["KV incr", () => kv.incr("n"), ["POST", `${K}/incr`, { key: "n" }]],
    [
      "KV list of 100",
      () => kv.list({ prefix: "k", values: true }).all(),
      ["GET", `${K}/keys?prefix=k&values=1`],
    ],
    ["SQL select", () => db.query(select.sql, select.params), ["POST", `${D}/query`, select]],
  ];

  const figures: Figure[] = [];
  for (const [name, own, [method, path, body]] of cases) {
    const fetched: Call = async () =>
      (await byFetch(server, method, path, body && JSON.stringify(body))).json();
    figures.push(await compare(name, own, "fetch", fetched));
    figures.push(
      await compare(name, own, "node:http", () => ok(server.api.send(method, path, body))),
    );
  }
  // The client makes its `incr` safe to repeat, so the server also stores the answer.
  const keyedIncr: Call = () =>
    ok(server.api.post(`${K}/incr`, { key: "n" }, { "idempotency-key": randomUUID() }));
  figures.push(await compare("KV incr", () => kv.incr("n"), "node:http with a key", keyedIncr));
  const bytes = randomBytes(64 * MIB);
  const path = `${S}/objects/big`;
  return [
    ...figures,
    await compare(
      "upload 64 MiB",
      () => storage.put("big", bytes),
      "fetch",
      async () => (await byFetch(server, "PUT", path, bytes)).json(),
      [TRANSFER_ROUNDS, 1],
    ),
    await compare(
      "download 64 MiB",
      () => storage.read("big"),
      "fetch",
      async () => (await byFetch(server, "GET", path)).arrayBuffer(),
      [TRANSFER_ROUNDS, 1],
    ),
  ];
}

async function cliFigure(server: TestServer, args: string[]): Promise<Figure> {
  progress(`primitives ${args.join(" ")}`);
  const env = cliEnvironment(server);
  const times: number[] = [];
  while (times.length < CLI_RUNS) {
    times.push(
      await milliseconds(() => promisify(execFile)(process.execPath, [CLI, ...args], { env })),
    );
  }
  return {
    name: `CLI: ${args.join(" ")}`,
    unit: "ms",
    value: median(times),
    target: { atMost: 200 },
  };
}

export default async function client(): Promise<Figure[]> {
  const server = await benchServer();
  const primitives = new Primitives({ url: server.url, key: server.accountKey });
  await (await primitives.create("fs", "work")).write("a.txt", VALUE.text);
  return [
    ...(await clientFigures(server, primitives)),
    await cliFigure(server, ["kv", "get", "notes", "k1"]),
    await cliFigure(server, ["sql", "app", "SELECT * FROM t"]),
    await cliFigure(server, ["fs", "cat", "work", "a.txt"]),
  ];
}
