import { setTimeout } from "node:timers/promises";
import { forgetOldAnswers } from "@/lib/api/idempotency";
import { ApiError } from "@/lib/core/errors";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "@/lib/core/limits";
import { cleanUp } from "@/lib/history/clean-up";
import { releaseExpiredPins } from "@/lib/history/pins";
import { reclaimBlobs } from "@/lib/primitives/content/blobs";
import { deleteExpired } from "@/lib/primitives/delete";
import { sweepExpired } from "@/lib/primitives/expiry";
import { releaseMergeBases } from "@/lib/primitives/time-travel/merge-bases";
import { takeScheduledCheckpoints } from "@/lib/primitives/time-travel/schedule";
import { dropBrokenStages } from "@/lib/primitives/turns";
import type { Lock } from "@/lib/store/store";
import { TYPES } from "@/lib/types";
import type { App, Job } from "@/lib/workspace/app";
import { pruneAudit } from "@/lib/workspace/audit";
import { guardedBy, OWN_TURN, unlessTaken } from "@/lib/workspace/locks";
import { meter } from "@/lib/workspace/meter";
import { pruneUsage } from "@/lib/workspace/usage";
import { tallies } from "./metrics/tallies";
import { KEY_REQUESTS_EVERY_MS, takeKeyRequests } from "./recovery";

const RETRY_MS = 2 * SECOND_MS;

async function* reclaimSpace({ store }: App): AsyncGenerator<void> {
  while (await store.reclaimSpace()) yield;
}

const JOBS: Job[] = [
  { name: "clean-up", everyMs: 100, run: ({ store }, lock) => cleanUp(guardedBy(lock, store)) },
  { name: "stages", everyMs: 5 * SECOND_MS, run: dropBrokenStages },
  { name: "expiry", everyMs: 250, run: sweepExpired },
  { name: "blobs", everyMs: 500, run: reclaimBlobs },
  { name: "deletes", everyMs: 250, run: deleteExpired },
  { name: "merge bases", everyMs: MINUTE_MS, run: releaseMergeBases },
  { name: "checkpoints", everyMs: 250, run: takeScheduledCheckpoints },
  {
    name: "key requests",
    everyMs: KEY_REQUESTS_EVERY_MS,
    onEveryServer: true,
    run: takeKeyRequests,
  },
  { name: "idempotency", everyMs: MINUTE_MS, run: forgetOldAnswers },
  { name: "space", everyMs: SECOND_MS, onEveryServer: true, run: reclaimSpace },
  { name: "leases", everyMs: MINUTE_MS, run: (app) => releaseExpiredPins(app.store, app.now()) },
  { name: "meter", everyMs: 5 * SECOND_MS, onEveryServer: true, run: (app) => meter(app).save() },
  { name: "audit retention", everyMs: 5 * SECOND_MS, run: pruneAudit },
  { name: "usage retention", everyMs: HOUR_MS, run: pruneUsage },
  ...TYPES.flatMap((type) => type.jobs ?? []),
];

async function runOnce(app: App, job: Job, lock: Lock): Promise<void> {
  const start = performance.now();
  let outcome = "failed";
  try {
    const work = await job.run(app, lock);
    if (Symbol.asyncIterator in Object(work)) {
      for await (const _ of work as AsyncGenerator) if (app.stopping.aborted) break;
    }
    outcome = "ok";
  } finally {
    tallies(app).jobs.count(job.name, outcome, start);
  }
}

async function repeat(app: App, job: Job): Promise<void> {
  while (!app.stopping.aborted) {
    let pauseMs = job.everyMs;
    const round = job.onEveryServer
      ? runOnce(app, job, OWN_TURN)
      : unlessTaken(app, `job ${job.name}`, (lock) => runOnce(app, job, lock));
    await round.catch((error) => {
      // An outage is logged once, by whatever found it.
      const level = error instanceof ApiError && error.code === "unavailable" ? "debug" : "error";
      app.log[level]({ err: error, job: job.name }, "background job failed");
      pauseMs = Math.max(pauseMs, RETRY_MS);
    });
    await setTimeout(pauseMs, undefined, { signal: app.stopping }).catch(() => {});
  }
}

/** Resolves once shutdown has begun and every job has stopped. */
export function runJobs(app: App): Promise<unknown> {
  return Promise.all(JOBS.map((job) => repeat(app, job)));
}
