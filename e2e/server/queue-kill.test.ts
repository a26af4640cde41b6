import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { createPrimitive } from "@/e2e/support/fixtures";
import { QueueClient } from "@/e2e/support/queue";
import { ownServer } from "@/e2e/support/vitest";

const JOBS = 3000;
const BATCH = 10;
const WORKERS = 16;
const KILLS = 4;
const LEASE_MS = 300;

test("through kills and expiring leases, no job is lost or held by two live leases", async () => {
  const server = await ownServer().start();
  const primitive = await createPrimitive(server.api, "queue");
  const queue = () => new QueueClient(server.api, primitive);
  const sent = new Set<string>();
  const deliveries = new Map<string, any[]>();
  /** Jobs that a worker acked, or tried to without learning the outcome. */
  const finished = new Set<string>();
  /** The attempt whose ack the server confirmed, by job. */
  const confirmed = new Map<string, number>();
  let restarting: Promise<unknown> = Promise.resolve();
  let kills = 0;

  /** Gives nothing if the server died under the call. Any refusal fails the test. */
  async function attempt<T>(call: () => Promise<T>): Promise<T | undefined> {
    await restarting;
    return call().catch((error) => (error.code ? undefined : Promise.reject(error)));
  }

  async function produce() {
    while (sent.size < JOBS) {
      const jobs = Array(BATCH).fill({ body: "work", max_attempts: 1000 });
      for (const { id } of (await attempt(() => queue().send(...jobs))) ?? []) sent.add(id);
      await sleep(1);
    }
  }

  async function ack(jobs: any[]) {
    const answer = await attempt(() => queue().report("ack", jobs));
    for (const { id, receipt, attempts } of jobs) {
      if (answer?.stale.includes(receipt)) continue;
      finished.add(id);
      if (!answer) continue;
      expect(confirmed.has(id), "acked twice").toBe(false);
      confirmed.set(id, attempts);
    }
  }

  async function work(worker: number) {
    for (let turn = worker; ; turn++) {
      const options = { max: 1 + (turn % BATCH), lease: LEASE_MS / 1000, wait: "50ms" };
      const jobs = (await attempt(() => queue().receive(options))) ?? [];
      for (const job of jobs) deliveries.set(job.id, [...(deliveries.get(job.id) ?? []), job]);
      if (jobs.length === 0) {
        const hadSentAll = sent.size >= JOBS;
        const left = await attempt(() => queue().counts());
        if (hadSentAll && left && left.ready + left.leased === 0) return;
        continue;
      }
      if (kills < KILLS && finished.size > ((kills + 1) * JOBS) / (KILLS + 2)) {
        kills++;
        restarting = restarting.then(() => server.restart("SIGKILL"));
      }
      // Some workers vanish, and some answer just as their lease runs out.
      if (turn % 7 === 0) continue;
      if (turn % 11 === 0) await sleep(LEASE_MS);
      await ack(jobs);
    }
  }

  await Promise.all([produce(), ...Array.from({ length: WORKERS }, (_, worker) => work(worker))]);

  expect(kills).toBe(KILLS);
  expect([...sent].filter((id) => !finished.has(id))).toEqual([]);
  expect(await queue().jobs()).toEqual([]);
  expect([...deliveries.values()].filter(({ length }) => length > 1).length).toBeGreaterThan(100);
  for (const [id, leases] of deliveries) {
    leases.sort((a, b) => a.attempts - b.attempts);
    for (const [index, later] of leases.slice(1).entries()) {
      expect(later.attempts).toBeGreaterThan(leases[index].attempts);
      expect(later.lease_expires_at - LEASE_MS).toBeGreaterThanOrEqual(
        leases[index].lease_expires_at,
      );
    }
    if (confirmed.has(id)) expect(leases.at(-1).attempts).toBe(confirmed.get(id));
  }
});
