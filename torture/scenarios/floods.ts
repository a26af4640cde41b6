import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { benchServer, median, milliseconds, percentile } from "@/bench/harness";
import { type Client, ok } from "@/e2e/support/client";
import { createKey, createPrimitive } from "@/e2e/support/fixtures";
import { requireProgram } from "@/e2e/support/packages";
import { MCP_HEADERS, requestText, sendRaw, toolCallText } from "@/e2e/support/raw-http";
import type { TestServer } from "@/e2e/support/server";
import { MIB } from "@/lib/core/limits";
import { eventually, peakMebibytes, report, requireCleanLog, type Scenario } from "../scenario";

const MAX_PEAK_MIB = 1500;
/** A machine that is short of processor time may need several before calls pile up. */
const MAX_TRIES = 3;

interface Flood {
  name: string;
  connections: number;
  text: string;
  /** Whether it must be limited. If not, it must never be. */
  isFlood: boolean;
}

const ITEMS = Array.from({ length: 100 }, (_, key) => ({ key: `${key}`, value: "x".repeat(200) }));

function floodsOf(api: Client, path: string): Flood[] {
  const get = requestText(api, `GET ${path}/keys/0`);
  const put = requestText(api, `PUT ${path}/keys/put`, '{"value": 1}');
  const list = requestText(api, `GET ${path}/keys?values=1&end=a`);
  const mset = requestText(api, `POST ${path}/mset`, JSON.stringify({ items: ITEMS }));
  const large = requestText(api, `PUT ${path}/keys/large`, `{"value": "${"x".repeat(MIB - 2)}"}`);
  const tool = toolCallText("kv_get", { primitive: "flooded", key: "0" });
  return [
    { name: "puts", connections: 400, text: put, isFlood: false },
    { name: "gets", connections: 3000, text: get, isFlood: true },
    { name: "gets, 1,000 to a pipeline", connections: 16, text: get.repeat(1000), isFlood: true },
    {
      name: "MCP calls",
      connections: 1500,
      text: requestText(api, "POST /mcp", tool, MCP_HEADERS),
      isFlood: true,
    },
    { name: "msets of 100", connections: 1500, text: mset, isFlood: true },
    { name: "gets", connections: 400, text: get, isFlood: false },
    { name: "lists of 100", connections: 1500, text: list, isFlood: true },
    { name: "msets of 100", connections: 256, text: mset, isFlood: false },
    { name: "puts of 1 MiB", connections: 256, text: large, isFlood: false },
  ];
}

/** How often each status came back. */
async function run(
  server: TestServer,
  { text, connections }: Flood,
  seconds: number,
): Promise<Record<string, number>> {
  const file = join(server.folder, "request");
  writeFileSync(file, text);
  const script = join(import.meta.dirname, "../flood.lua");
  const options = ["-t1", `-c${connections}`, `-d${seconds}s`, "--timeout=60s", `-s${script}`];
  const { stdout } = await promisify(execFile)("wrk", [...options, server.url, file]);
  return JSON.parse(stdout.slice(stdout.lastIndexOf("{")));
}

/** Makes calls, none of which may be refused, until `flood` ends. Tells how long they took. */
async function callBeside(api: Client, path: string, flood: Promise<unknown>): Promise<string> {
  const ended = flood.then(() => true);
  const calls = {
    get: () => ok(api.get(`${path}/keys/0`)),
    put: () => ok(api.put(`${path}/keys/other`, { value: 1 })),
    "new connection": () => onNewConnection(api, `GET ${path}/keys/0`),
  };
  const spreads = Object.entries(calls).map(async ([name, call]) => {
    const times: number[] = [];
    do times.push(await milliseconds(call));
    while (!(await Promise.race([ended, setTimeout(10, false)])));
    return `${name} ${median(times).toFixed(0)}/${percentile(times, 0.99).toFixed(0)}`;
  });
  return (await Promise.all(spreads)).join(", ");
}

async function onNewConnection(api: Client, call: string, body?: string): Promise<void> {
  const request = requestText(api, call, body, { connection: "close" });
  assert.match(await readText(sendRaw(api, request)), /^HTTP\/1.1 200/);
}

export const floods: Scenario = async ({ isShort }) => {
  requireProgram("wrk");
  const server = await benchServer();
  const { api } = server;
  const { path } = await createPrimitive(api, "kv", "default", "flooded");
  const queue = await createPrimitive(api, "queue");
  const greedy = (await createKey(api, { group: "default" })).api;
  await ok(api.post(`${path}/mset`, { items: ITEMS }));

  // These stay open throughout, and must take nothing from their key's share.
  const poll = requestText(greedy, `POST ${queue.path}/queues/idle/receive`, '{"wait": 30}');
  const waiting = [poll.repeat(8), requestText(greedy, `GET ${queue.path}/watch`)].flatMap((text) =>
    Array.from({ length: 1000 }, () => sendRaw(greedy, text)),
  );
  await once(waiting.at(-1) as Socket, "readable");
  report(
    "one key has 1,000 watches and 1,000 long polls open; times are another key's, median/p99 in ms",
  );
  report(`nothing else: ${await callBeside(api, path, setTimeout(2000))}`);

  for (const flood of floodsOf(greedy, path).slice(0, isShort ? 5 : undefined)) {
    for (let tries = 1; ; tries++) {
      const running = run(server, flood, tries * (isShort ? 4 : 8));
      const times = await callBeside(api, path, running);
      const { 200: served = 0, 429: limited = 0, ...others } = await running;
      report(
        `${flood.name} on ${flood.connections} connections: ${served} served, ${limited} limited; ${times}`,
      );
      assert.deepEqual(others, {});
      if (flood.isFlood && limited === 0 && tries < MAX_TRIES) continue;
      assert.equal(
        limited > 0,
        flood.isFlood,
        flood.isFlood ? "it was not limited" : "it was limited",
      );
      break;
    }
    // Connections and writes are taken in order, so what the flood left behind is done once this one is.
    await eventually(() => onNewConnection(greedy, `PUT ${path}/keys/put`, '{"value": 1}'));
  }

  for (const socket of waiting) assert.doesNotMatch(String(socket.read()), /HTTP\/1.1 429/);
  const peak = peakMebibytes(server);
  report(`peak memory ${peak} MiB`);
  assert.ok(peak < MAX_PEAK_MIB);
  requireCleanLog(server);
};
