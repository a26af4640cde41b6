import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { cleanUp } from "@/lib/history/clean-up";
import { LineCursor } from "@/lib/history/line-cursor";
import { forkPrimitive } from "@/lib/primitives/fork";
import { readStats } from "@/lib/primitives/read";
import { restoreSnapshot } from "@/lib/primitives/restore";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { createSnapshot } from "@/lib/primitives/snapshots";
import { contextFor, withTempPrimitive } from "@/lib/testing/temp-primitive";
import { queue } from "./definition";
import { deleteJob, purgeQueue } from "./delete";
import { listJobs, listQueues, readQueue } from "./read";
import { ackJobs, extendLeases, nackJobs } from "./receipts";
import { receiveJobs } from "./receive";
import { redriveJobs } from "./redrive";
import { type Job, JobState, ListJobs, type NewJob } from "./schemas";
import { sendJobs } from "./send";

const Q = "work";
const STAYING = new AbortController().signal;

interface ModelJob extends Required<Pick<Job, "id" | "state" | "priority" | "attempts">> {
  max_attempts: number;
  body: string;
  dedup_key?: string | null;
  /** When its delay or lease ends. */
  until: number;
  receipt?: string;
}

/** The queue as a plain list, oldest first, that is brought up to date at every tick. */
class Model {
  constructor(public jobs: ModelJob[] = []) {}

  tick(now: number) {
    for (const job of this.jobs.filter(({ until }) => until <= now)) {
      if (job.state === "delayed") job.state = "ready";
      if (job.state !== "leased") continue;
      job.state = job.attempts < job.max_attempts ? "ready" : "dead";
      if (job.state === "dead") job.receipt = undefined;
    }
  }

  copy(now: number) {
    const copy = new Model(structuredClone(this.jobs));
    copy.tick(now);
    return copy;
  }

  release() {
    for (const job of this.jobs) {
      job.receipt = undefined;
      if (job.state === "leased") job.state = "ready";
    }
    return this;
  }

  inState(state: JobState) {
    return this.jobs.filter((job) => job.state === state);
  }

  remove(jobs: unknown[]) {
    this.jobs = this.jobs.filter((job) => !jobs.includes(job));
  }
}

async function listEvery(ctx: PrimitiveContext, state?: JobState) {
  const jobs: Job[] = [];
  for (let cursor: string | null = ""; cursor !== null; ) {
    const page = await listJobs(ctx, Q, ListJobs.parse({ state, cursor, limit: "7" }));
    jobs.push(...page.data);
    cursor = page.next_cursor;
  }
  return jobs;
}

const essence = ({ id, state, attempts, body }: any) => [id, state, attempts, body.text ?? body];
const idsOf = (jobs: { id: string }[]) => jobs.map(({ id }) => id);

class World {
  now = 1_000_000;
  copies: { ctx: PrimitiveContext; model: Model; snapshots: [string, Model][] }[] = [];
  /** Every receipt ever given out, by any copy. */
  receipts: string[] = [];

  async step(action: string, dice: number[]) {
    const roll = <T>(options: T[]): T => options[dice.pop()! % options.length]!;
    const copy = roll([...this.copies, this.copies.at(-1)!]);
    const { ctx, model, snapshots } = copy;
    const { now } = this;

    if (action === "tick") {
      this.now += roll([1, 500, 1000, 3000]);
      for (const { model } of this.copies) model.tick(this.now);
    } else if (action === "send") {
      const option = () => ({
        delay: roll([0, 0, 0, 1000, 2500]),
        priority: roll([0, 0, 0, 1, -1, 2 ** 31 - 1, -(2 ** 31)]),
        max_attempts: roll([1, 2, 3]),
        dedup_key: roll([null, null, null, "a", "b"]),
        body: roll(["1", '"é"', `"${"x".repeat(3000)}"`]),
      });
      const [usual, odd] = [option(), option()];
      const inputs: NewJob[] = [usual, usual, odd, usual, usual].slice(roll([0, 0, 2, 4]));
      const { data: sent } = await sendJobs(ctx, Q, inputs);
      for (const [index, { delay, ...input }] of (inputs as (typeof usual)[]).entries()) {
        const { id } = sent[index]!;
        const holders = model.jobs.filter(
          (job) => input.dedup_key && job.dedup_key === input.dedup_key && job.state !== "dead",
        );
        if (holders.length > 0) {
          expect(idsOf(holders)).toContain(id);
          continue;
        }
        const state = delay ? "delayed" : "ready";
        model.jobs.push({ ...input, id, state, attempts: 0, until: now + delay });
      }
    } else if (action === "receive") {
      const input = { max: roll([1, 2, 3, 8]), lease: roll([500, 1000, 4000]) };
      const { data: received } = await receiveJobs(ctx, Q, input, STAYING);
      const next = model.inState("ready").sort((a, b) => b.priority - a.priority);
      const expected = next.slice(0, input.max);
      for (const [index, job] of expected.entries()) {
        const receipt = received[index]?.receipt;
        Object.assign(job, { state: "leased", until: now + input.lease, receipt }).attempts++;
        this.receipts.push(receipt!);
      }
      expect(received.map(essence)).toEqual(expected.map(essence));
    } else if (["ack", "nack", "extend"].includes(action)) {
      const recent = ["none", ...this.receipts.slice(-12)];
      const receipts = [...new Set([roll(recent), roll(recent), roll(recent)])];
      const held = model.jobs.filter(({ receipt }) => receipts.includes(receipt!));
      const [delay, lease] = [roll([0, 0, 1000, undefined]), roll([500, 1000, 4000])];
      const ok = receipts.filter((receipt) => held.some((job) => job.receipt === receipt));
      const answer = await (action === "ack"
        ? ackJobs(ctx, Q, receipts)
        : action === "nack"
          ? nackJobs(ctx, Q, { receipts, delay })
          : extendLeases(ctx, Q, { receipts, lease }));
      expect(answer).toEqual({ ok, stale: receipts.filter((receipt) => !ok.includes(receipt)) });
      if (action === "ack") model.remove(held);
      for (const job of held) {
        const retry = {
          state: job.attempts < job.max_attempts ? "delayed" : "dead",
          until: now + (delay ?? 1000 * 2 ** (job.attempts - 1)),
          receipt: undefined,
        };
        Object.assign(job, action === "nack" ? retry : { state: "leased", until: now + lease });
      }
      model.tick(now);
    } else if (action === "redrive") {
      const ids = roll([undefined, idsOf(model.jobs.slice(roll([0, 1, 3]), 6))]);
      const dead = model.inState("dead").filter(({ id }) => !ids || ids.includes(id));
      const { redriven } = await redriveJobs(ctx, Q, ids);
      expect(redriven).toBe(dead.length);
      for (const job of dead) Object.assign(job, { state: "ready", attempts: 0 });
    } else if (action === "delete") {
      const job = roll([...model.jobs, undefined]);
      expect(await deleteJob(ctx, Q, job?.id ?? "none")).toEqual({ deleted: job !== undefined });
      model.remove([job]);
    } else if (action === "purge") {
      expect(await purgeQueue(ctx, Q)).toEqual({ deleted: model.jobs.splice(0).length });
    } else if (action === "snapshot") {
      snapshots.push([(await createSnapshot(ctx, {})).id, model.copy(now)]);
    } else if (action === "fork") {
      const [snapshot, source] = roll([[undefined, model] as const, ...snapshots.slice(-1)]);
      const fork = await contextFor(ctx, (await forkPrimitive(ctx, { snapshot })).id);
      this.copies.push({ ctx: fork, model: source.copy(now).release(), snapshots: [] });
    } else if (action === "restore" && snapshots.length > 0) {
      const [snapshot, saved] = roll(snapshots);
      await restoreSnapshot(ctx, snapshot);
      copy.model = saved.copy(now).release();
    } else if (action === "check") {
      for await (const _ of cleanUp(ctx.app.store));
      await this.check(copy);
    }
  }

  async check({ ctx, model }: World["copies"][number]) {
    const jobs = await listEvery(ctx);
    expect(jobs.map(essence)).toEqual(model.jobs.map(essence));
    const [counts] = (await listQueues(ctx, { limit: 10 })).data;
    for (const state of JobState.options) {
      expect(idsOf(await listEvery(ctx, state)).sort()).toEqual(idsOf(model.inState(state)));
      expect(counts?.[state] ?? 0).toBe(model.inState(state).length);
    }
    expect((await readStats(ctx)).items).toBe(jobs.length - model.inState("dead").length);
  }

  /** Deleting the jobs one by one must leave no bytes and no records behind. */
  async empty({ ctx, model }: World["copies"][number]) {
    for (const { id } of model.jobs) await deleteJob(ctx, Q, id);
    expect(await readStats(ctx)).toMatchObject({ items: 0, size_bytes: 0 });
    const left = await readQueue(ctx, Q, ({ view }) => view.scan({ start: "j", end: "k" }).next());
    expect(left.value).toBeUndefined();
  }
}

const WEIGHTS = {
  send: 10,
  receive: 14,
  tick: 8,
  ack: 5,
  nack: 8,
  extend: 5,
  redrive: 3,
  delete: 2,
  check: 3,
  snapshot: 2,
  fork: 1,
  restore: 1,
  purge: 1,
};
const action = fc.constantFrom(
  ...Object.entries(WEIGHTS).flatMap(([name, weight]) => Array(weight).fill(name)),
);
const dice = fc.array(fc.nat(9999), { minLength: 12, maxLength: 12 });
const steps = fc.array(fc.tuple(action, dice), { minLength: 150, maxLength: 150 });

test("a queue, its forks and its restores behave as plain lists do", async () => {
  await fc.assert(
    fc.asyncProperty(fc.noBias(steps), (plan) => {
      const world = new World();
      return withTempPrimitive(
        queue,
        () => world.now,
        async (ctx) => {
          world.copies.push({ ctx, model: new Model(), snapshots: [] });
          for (const [action, rolls] of plan) await world.step(action, [...rolls]);
          for (const copy of world.copies) {
            await world.check(copy);
            await world.empty(copy);
          }
        },
      );
    }),
    { seed: 2027, numRuns: Number(process.env.PROPERTY_RUNS ?? 20), endOnFailure: true },
  );
});

const receive = (ctx: PrimitiveContext, max: number) =>
  receiveJobs(ctx, Q, { max, lease: 1000 }, STAYING).then(({ data }) => data);
const receiptsOf = (jobs: Job[]) => jobs.map(({ receipt }) => receipt!);

test("on a fork, retries and urgent jobs do not make receives pass over finished ones", () =>
  withTempPrimitive(
    queue,
    () => 0,
    async (source) => {
      // Sent singly, so that each leaves a tombstone of its own in the index.
      await Promise.all(Array.from({ length: 2100 }, () => sendJobs(source, Q, [{ body: "0" }])));
      const ctx = await contextFor(source, (await forkPrimitive(source, {})).id);
      const oldest = await receive(ctx, 1);
      for (let batch = 0; batch < 20; batch++) {
        await ackJobs(ctx, Q, receiptsOf(await receive(ctx, 100)));
      }
      await receive(ctx, 1);
      await nackJobs(ctx, Q, { receipts: receiptsOf(oldest), delay: 0 });
      const { data: urgent } = await sendJobs(ctx, Q, [{ body: "1", priority: 1 }]);

      const fetch = vi.spyOn(LineCursor.prototype, "fetch");
      const received = await receive(ctx, 3);
      const limits = fetch.mock.contexts.map((cursor: any) => cursor.limit);
      fetch.mockRestore();
      expect(idsOf(received).slice(0, 2)).toEqual(idsOf([...urgent, ...oldest]));
      expect(received).toHaveLength(3);
      expect(limits.reduce((sum, rows) => sum + rows)).toBeLessThan(500);
    },
  ));

test("order holds when priorities keep rising, and when many delays end at once", () => {
  let now = 0;
  return withTempPrimitive(
    queue,
    () => now,
    async (ctx) => {
      const sent: Job[] = [];
      for (let priority = 0; priority < 20; priority++) {
        const { data: pair } = await sendJobs(ctx, Q, Array(2).fill({ body: "0", priority }));
        await ackJobs(ctx, Q, receiptsOf(await receive(ctx, 1)));
        sent.unshift(pair[1]!);
      }
      for (let batch = 0; batch < 7; batch++) {
        await sendJobs(ctx, Q, Array(100).fill({ body: "0", delay: 1000, priority: -1 }));
      }
      const { data: last } = await sendJobs(ctx, Q, [{ body: "0", delay: 2000, priority: 99 }]);
      now = 2000;
      expect(idsOf(await receive(ctx, 21))).toEqual(idsOf([...last, ...sent]));
    },
  );
});
