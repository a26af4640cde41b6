// One endpoint's share of the fuzzing, by whichever interface.
import fc from "fast-check";
import { expect } from "vitest";
import type { Client } from "@/e2e/support/client";
import type { TestServer } from "@/e2e/support/server";
import { stringifyJson } from "@/lib/core/json";
import { splices, spoilings } from "./awkward";
import type { Call, Endpoint } from "./described";
import { runs } from "./runs";
import { createWorld, type World } from "./world";

const CALLS_AT_ONCE = 8;
/** Calls use up what they name, so the world is made anew this often. */
const CALLS_PER_WORLD = 200;
/** Calls race, so a few may all be refused by chance. This many more worlds then get a try. */
const SPARE_WORLDS = 2;

export interface Verdict {
  succeeded: boolean;
  fault?: string;
  answer: string;
}

/** `damage` is for the JSON text that carries the call. */
export type Send = (api: Client, call: Call, damage: (json: string) => string) => Promise<Verdict>;

const unchanged = fc.constant(<Value>(value: Value) => value);

/** Whatever the calls stored must also come back out. */
const READS = ["stats", "diff?from=one", "audit", "snapshots"];

async function faultsOfState(api: Client, { ids }: World): Promise<string[]> {
  const paths = Object.values(ids).flatMap((id) => READS.map((read) => `${id}/${read}`));
  const answers = await Promise.all(paths.map((path) => api.get(`/v1/primitives/${path}`)));
  return answers.filter(({ status }) => status >= 500).map(({ call, text }) => `${call}: ${text}`);
}

/** Makes valid, nearly valid and wrong calls. Returns how many succeeded. */
export async function campaign(
  server: TestServer,
  endpoint: Endpoint,
  quickRuns: number,
  send: Send,
): Promise<number> {
  const { api } = server;
  const { seed, numRuns } = runs(quickRuns);
  const logged = server.stderr.length;
  const faults: string[] = [];
  let successes = 0;
  const mostRuns = numRuns + SPARE_WORLDS * CALLS_PER_WORLD;
  for (let made = 0; made < (successes > 0 ? numRuns : mostRuns); made += CALLS_PER_WORLD) {
    const world = await createWorld(api, endpoint.types);
    const isForAgents = endpoint.operation["x-caller"] === "key";
    const cases = fc.sample(
      fc.record({
        call: endpoint.calls(world),
        spoil: fc.oneof(unchanged, { arbitrary: spoilings, weight: 2 }),
        damage: fc.oneof({ arbitrary: unchanged, weight: 15 }, splices()),
        caller: fc.constantFrom(api, isForAgents ? world.agent.api : api),
      }),
      { seed: seed + made, numRuns: Math.min(CALLS_PER_WORLD, numRuns), unbiased: true },
    );
    const waiting = cases.values();
    const lanes = Array.from({ length: CALLS_AT_ONCE }, async () => {
      for (const { call, spoil, damage, caller } of waiting) {
        const spoilt = spoil(call);
        const { succeeded, fault, answer } = await send(caller, spoilt, damage);
        if (succeeded) successes++;
        if (fault) faults.push(`${fault}: ${summary(spoilt)} => ${answer.slice(0, 300)}`);
      }
    });
    await Promise.all(lanes);
    faults.push(...(await faultsOfState(api, world)));
  }
  const errors = server.stderr.slice(logged).match(/^.*"level":(?:50|60|"error").{0,700}/gm) ?? [];
  expect([...faults.slice(0, 4), ...errors.slice(0, 2)].join("\n")).toBe("");
  return successes;
}

function summary({ body, ...rest }: Call): string {
  const json = stringifyJson({ ...rest, body: Buffer.isBuffer(body) ? body.length : body });
  return json.replace(/[^"]{100,}/g, (long) => `${long.slice(0, 20)}…${long.length}`).slice(0, 700);
}
