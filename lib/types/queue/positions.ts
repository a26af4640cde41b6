// Where a job sorts in the index of its state.
import { SORTABLE_NUMBER_CHARS, sortableNumber } from "@/lib/core/key-order";
import { MAX_BATCH_ITEMS } from "@/lib/core/limits";
import type { Clock, LeaseTerm } from "./clock";
import { isOutOfAttempts, type Lease, type StoredJob } from "./jobs";

/** The states that end by themselves. */
export const TIMED_STATES = ["leased", "delayed"] as const;
export type TimedState = (typeof TIMED_STATES)[number];

const ABOVE_ANY_PRIORITY = 2 ** 31;

function numberAt(position: string, index: number): number {
  const start = index * SORTABLE_NUMBER_CHARS;
  return Number.parseInt(position.slice(start, start + SORTABLE_NUMBER_CHARS), 36);
}

/** The numbers that jobs must have in common to share a run. */
function rankOf(job: StoredJob): number[] {
  switch (job.state) {
    case "ready":
      return [ABOVE_ANY_PRIORITY - job.priority];
    case "delayed":
      return [job.available_at];
    case "leased": {
      const { era, expires_at } = job.lease as Lease;
      return [era, expires_at, Number(isOutOfAttempts(job))];
    }
    case "dead":
      return [];
  }
}

function canFollow(last: StoredJob, job: StoredJob): boolean {
  if (last.state !== job.state) return false;
  // No other job may ever belong inside a ready run. One that still has a receipt could: it can
  // leave from the middle, and come back.
  const isInOrder =
    job.state !== "ready" || (job.serial === last.serial + 1 && !job.lease && !last.lease);
  const rank = rankOf(last);
  return isInOrder && rankOf(job).every((part, index) => part === rank[index]);
}

/** Groups the neighbours that can share one index record. */
export function intoRuns(jobs: readonly StoredJob[]): StoredJob[][] {
  const runs: StoredJob[][] = [];
  for (const job of jobs) {
    const run = runs.at(-1);
    if (run && run.length < MAX_BATCH_ITEMS && canFollow(run.at(-1) as StoredJob, job))
      run.push(job);
    else runs.push([job]);
  }
  return runs;
}

/** A ready run goes by its last job, so that one delivered from its front comes back ahead of it. */
export function positionOf(last: StoredJob, nextSerial: () => number): string {
  const tieBreak = last.state === "ready" ? last.serial : nextSerial();
  return [...rankOf(last), tieBreak].map(sortableNumber).join("");
}

/** The runs before this position have ended. */
export function firstPending(state: TimedState, { era, now }: Clock): string {
  return (state === "leased" ? sortableNumber(era) : "") + sortableNumber(now + 1);
}

export function leaseAt(position: string): LeaseTerm & { isLastAttempt: boolean } {
  return {
    era: numberAt(position, 0),
    expires_at: numberAt(position, 1),
    isLastAttempt: numberAt(position, 2) === 1,
  };
}

export function endTimeAt(state: TimedState, position: string, clock: Clock): number {
  if (state === "delayed") return numberAt(position, 0);
  const lease = leaseAt(position);
  return clock.isHeld(lease) ? lease.expires_at : clock.now;
}
