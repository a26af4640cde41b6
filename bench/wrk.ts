import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Client } from "@/e2e/support/client";
import { requireProgram } from "@/e2e/support/packages";
import { alternate, type Figure, median } from "./harness";
import { tempFolder } from "./peer";

export interface LoadRequest {
  method: string;
  path: string;
  body?: string;
}

export interface Round {
  count: number;
  perSecond: number;
  p99Milliseconds: number;
}

/** Runs one round of the given length. */
export type Load = (seconds: number) => Promise<Round>;

/**
 * A wrk load of random picks from `requests`, which are formatted beforehand so that wrk spends
 * the same on every contender. A round fails if any request does.
 */
export function wrkLoad(api: Client, requests: LoadRequest[], connections = 64): Load {
  requireProgram("wrk");
  const file = join(tempFolder(), "requests");
  writeFileSync(file, requests.map((request) => `${format(api, request)}\0`).join(""));
  const script = join(import.meta.dirname, "wrk.lua");
  let seed = 0;
  return async (seconds) => {
    const options = ["-t1", `-c${connections}`, `-d${seconds}s`, "--timeout=60s", `-s${script}`];
    const { stdout } = await promisify(execFile)("wrk", [...options, api.url, file, `${++seed}`]);
    const { failed, ...round } = JSON.parse(stdout.slice(stdout.lastIndexOf("{")));
    if (failed > 0 || !(round.perSecond > 0)) throw new Error(`Requests failed:\n${stdout}`);
    return round;
  };
}

function format(api: Client, { method, path, body = "" }: LoadRequest): string {
  const lines = [`${method} ${path} HTTP/1.1`, `Host: ${new URL(api.url).host}`];
  if (api.key) lines.push(`Authorization: Bearer ${api.key}`);
  if (body) lines.push("Content-Type: application/json");
  if (method !== "GET") lines.push(`Content-Length: ${Buffer.byteLength(body)}`);
  return [...lines, "", body].join("\r\n");
}

/** Warms both loads, alternates them, and gives the median rate and the median p99. */
export async function compareLoads(
  name: string,
  ours: Load,
  peer: { name: string; load: Load },
  target: Figure["target"],
  { rounds = 5, seconds = 4 } = {},
): Promise<Figure[]> {
  await ours(2);
  await peer.load(2);
  const [ourRounds, peerRounds] = await alternate(
    rounds,
    () => ours(seconds),
    () => peer.load(seconds),
  );
  const medians = (field: keyof Round): Pick<Figure, "value" | "peer"> => ({
    value: median(ourRounds.map((round) => round[field])),
    peer: { name: peer.name, value: median(peerRounds.map((round) => round[field])) },
  });
  return [
    { name, unit: "req/s", ...medians("perSecond"), target },
    { name: `${name}, p99`, unit: "ms", ...medians("p99Milliseconds") },
  ];
}
