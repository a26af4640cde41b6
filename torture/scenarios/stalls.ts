import assert from "node:assert/strict";
import { readdirSync, readlinkSync } from "node:fs";
import type { Socket } from "node:net";
import { setTimeout } from "node:timers/promises";
import { benchServer, inParallel, milliseconds } from "@/bench/harness";
import { type Client, ok } from "@/e2e/support/client";
import { download, tempFilesOf } from "@/e2e/support/content";
import { createKey, createPrimitive } from "@/e2e/support/fixtures";
import { MCP_HEADERS, requestText, sendRaw, toolCallText } from "@/e2e/support/raw-http";
import type { TestServer } from "@/e2e/support/server";
import { MAX_RUNNING_EXPORTS, MAX_SILENCE_MS, MIB } from "@/lib/core/limits";
import type { Random } from "../random";
import {
  eventually,
  inspect,
  peakMebibytes,
  report,
  requireCleanCheck,
  requireCleanLog,
  type Scenario,
} from "../scenario";

/** The answers that are never read would take 3,200 MiB by themselves. Garbage makes the peak vary. */
const MAX_PEAK_MIB = 2200;
const UNREAD_PAGES = 200;
const VALUE = "x".repeat(MIB - 2);

type Paths = Record<"kv" | "storage" | "fs" | "queue", string>;

async function prepare(api: Client): Promise<Paths> {
  const pathOf = async (type: string): Promise<string> =>
    (await createPrimitive(api, type, "default", type)).path;
  const [kv, storage] = [await pathOf("kv"), await pathOf("storage")];
  const [fs, queue] = [await pathOf("fs"), await pathOf("queue")];
  for (let key = 0; key < 16; key++) await ok(api.put(`${kv}/keys/${key}`, { value: VALUE }));
  await ok(api.put(`${storage}/objects/large`, VALUE.repeat(24)));
  await ok(api.put(`${fs}/files/large`, VALUE.repeat(24)));
  return { kv, storage, fs, queue };
}

/** Requests that are long in the sending. */
function uploads(api: Client, { kv, storage }: Paths): string[] {
  const set = toolCallText("kv_set", { primitive: "kv", key: "0", value: VALUE });
  return [
    requestText(api, `PUT ${kv}/keys/small`, JSON.stringify({ value: "x".repeat(1000) })),
    requestText(api, `PUT ${kv}/keys/0`, JSON.stringify({ value: VALUE })),
    requestText(api, `PUT ${storage}/objects/other`, VALUE.repeat(3)),
    requestText(api, "POST /mcp", set, MCP_HEADERS),
  ];
}

/** Requests that are long in the answering. */
function downloads(api: Client, { kv, storage, queue }: Paths): string[] {
  const exported = requestText(api, `GET ${kv}/export`);
  return [
    requestText(api, `GET ${storage}/objects/large`),
    exported,
    requestText(api, `POST ${queue}/queues/idle/receive`, '{"wait": 1}') + exported,
    requestText(api, `GET ${storage}/objects/large`) + exported,
  ];
}

/** What must not be left once the clients are gone: sockets, and open content or temporary files. */
function heldDescriptors({ pid }: TestServer): string[] {
  const targets = readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`));
  return targets.filter((target) => /^socket:|\/blobs\/|primitives\.tmp/.test(target));
}

async function requireRecovery(
  server: TestServer,
  paths: Paths,
  atRest: string[],
  limitMs?: number,
): Promise<void> {
  await eventually(() => {
    const held = heldDescriptors(server).filter((target) => !atRest.includes(target));
    assert.deepEqual(held, [], `descriptors are still open: ${held}`);
    assert.deepEqual(tempFilesOf(server), []);
    assert.deepEqual(inspect(server, "SELECT count(*) AS pins FROM pins"), { pins: 0 });
  }, limitMs);
  const { api } = server;
  const exports = Array.from({ length: MAX_RUNNING_EXPORTS }, () =>
    api.open("GET", `${paths.kv}/export`),
  );
  for (const answer of await Promise.all(exports)) {
    assert.equal(answer.destroy().statusCode, 200, "an export's slot is still taken");
  }
}

async function dropAtRandom(
  api: Client,
  paths: Paths,
  random: Random,
  count: number,
): Promise<void> {
  const waits = [`${paths.kv}/watch`, `${paths.fs}/archive`, "/v1/backup"];
  const texts = [
    ...uploads(api, paths),
    ...downloads(api, paths),
    ...waits.map((path) => requestText(api, `GET ${path}`)),
  ];
  await inParallel(count, 8, async () => {
    const text = random.pick(texts);
    const socket = sendRaw(
      api,
      random.oneIn(3) ? text.slice(0, random.between(0, text.length)) : text,
    );
    await setTimeout(random.pick([0, 2, 10, 50, 200]));
    if (random.oneIn(2) || socket.connecting) socket.destroy();
    else socket.resetAndDestroy();
  });
}

function stall(api: Client, paths: Paths): Socket[] {
  const [whole = ""] = downloads(api, paths);
  const texts = [
    "",
    whole.slice(0, 40),
    ...uploads(api, paths).map((text) => text.slice(0, text.length / 2)),
    ...downloads(api, paths),
  ];
  const page = requestText(api, `GET ${paths.kv}/keys?values=1`);
  const all = [...Array(10).fill(texts).flat(), ...Array(UNREAD_PAGES).fill(page)];
  return all.map((text) => sendRaw(api, text));
}

export const stalls: Scenario = async ({ random, isShort }) => {
  const server = await benchServer();
  const atRest = heldDescriptors(server);
  const { api } = server;
  const paths = await prepare(api);
  const careless = (await createKey(api, { account: true })).api;

  const drops = isShort ? 150 : 2000;
  await dropAtRandom(careless, paths, random, drops);
  await requireRecovery(server, paths, atRest);
  report(`${drops} dropped connections left no descriptor, file, pin or export slot behind`);

  const watchers = Array.from({ length: 100 }, () =>
    sendRaw(api, requestText(api, `GET ${paths.kv}/watch`)),
  );
  const stalled = stall(careless, paths);
  // Long keys make long events, which fill the buffers of the watchers that read nothing.
  const items = Array.from({ length: 100 }, (_, key) => ({
    key: `${key}`.padStart(1000, "z"),
    value: 0,
  }));
  for (let round = 0; round < 100; round++) await ok(api.post(`${paths.kv}/mset`, { items }));
  await ok(api.put(`${paths.kv}/keys/0`, { value: VALUE }));
  await download(api, `${paths.storage}/objects/large`);
  const peak = peakMebibytes(server);
  assert.ok(peak < MAX_PEAK_MIB, `the server took ${peak} MiB`);
  report(
    `beside ${stalled.length + watchers.length} stalled clients, others were served; peak memory ${peak} MiB`,
  );

  // Answers are made a few at a time, so the server would need many rounds to drop all of these.
  const leaving = isShort ? [...stalled, ...watchers] : stalled.slice(-UNREAD_PAGES + 4);
  for (const socket of leaving) socket.destroy();
  const waitedMs = await milliseconds(() =>
    requireRecovery(server, paths, atRest, 6 * MAX_SILENCE_MS),
  );
  if (!isShort) report(`the server dropped them by itself within ${Math.round(waitedMs / 1000)} s`);
  requireCleanLog(server);
  await requireCleanCheck(server);
};
