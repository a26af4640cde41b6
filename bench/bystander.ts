import { setTimeout as sleep } from "node:timers/promises";
import { type Answer, type Client, ok } from "@/e2e/support/client";
import { createGroup, createKey, createPrimitive } from "@/e2e/support/fixtures";
import { range } from "./kv-data";

const CALL_EVERY_MS = 5;
const CONNECTIONS = 32;

export interface Latencies {
  reads: number[];
  writes: number[];
}

/** Runs `work`, and tells how long another caller's calls took meanwhile. */
export type Bystander = (work: () => Promise<unknown>) => Promise<Latencies>;

/**
 * A caller in a group of its own, who reads and writes in turn. Its calls are due at a fixed rate
 * and are timed from when they were due, so a stall counts against every call that it holds up.
 */
export async function bystander(account: Client): Promise<Bystander> {
  const group = await createGroup(account);
  const path = `${(await createPrimitive(account, "kv", group)).path}/keys/note`;
  const { api } = await createKey(account, { group });
  await ok(api.put(path, { value: 0 }));

  return async (work) => {
    // Opened beforehand, as a busy caller's would be.
    await Promise.all(range(CONNECTIONS).map(() => ok(api.get(path))));
    const latencies: Latencies = { reads: [], writes: [] };
    const time = async (times: number[], due: number, call: Promise<Answer>): Promise<void> => {
      await ok(call);
      times.push(performance.now() - due);
    };
    const calls: Promise<void>[] = [];
    let due = performance.now();
    const timer = setInterval(() => {
      for (; due <= performance.now(); due += CALL_EVERY_MS) {
        const call =
          calls.length % 2 === 0
            ? time(latencies.reads, due, api.get(path))
            : time(latencies.writes, due, api.put(path, { value: due }));
        // A failure is thrown below, once the work has ended.
        call.catch(() => {});
        calls.push(call);
      }
    }, 1);
    await Promise.all([work(), sleep(4 * CALL_EVERY_MS)]).finally(() => clearInterval(timer));
    await Promise.all(calls);
    return latencies;
  };
}
