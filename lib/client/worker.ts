import { MAX_BATCH_ITEMS, MAX_JOB_ERROR_CHARS } from "@/lib/core/limits";
import { invalid } from "./encode";
import { hasCode } from "./errors";
import type { Receipts } from "./generated/types";
import type { LeasedJob, Queues } from "./queue";
import { backOff, isPassing, sleep } from "./retry";

const POLL_SECONDS = 25;
/** So that two renewals in a row can fail before the lease runs out. */
const RENEWALS_PER_LEASE = 3;

/** `lost` aborts if the job is no longer this worker's, so that the handler can give up. */
export type JobHandler<Body> = (job: LeasedJob<Body>, lost: AbortSignal) => unknown;

export interface WorkOptions {
  /** How many jobs run at once. Default 1. */
  concurrency?: number;
  /** In seconds: how soon the job of a worker that has died goes to another. Default 30. */
  lease?: number;
  /** Stops the worker from taking more jobs. */
  signal?: AbortSignal;
  /** Hears of each failure that the worker outlives. If it throws, the worker stops. Default: `console.error`. */
  onError?(error: unknown, job?: LeasedJob): void;
}

/** Tells whether the receipt was still good. */
type Ack = (receipt: string) => Promise<boolean>;

type Settings = Required<Pick<WorkOptions, "lease" | "onError">> & { ack: Ack };

/** The acks of jobs that end in the same moment share a call. */
function sharedAcks(queues: Queues, queue: string): Ack {
  let open: { receipts: string[]; answer: Promise<Receipts> } | undefined;
  return async (receipt) => {
    if (!open || open.receipts.length === MAX_BATCH_ITEMS) {
      const receipts: string[] = [];
      const answer = Promise.resolve().then(() => {
        if (open?.receipts === receipts) open = undefined;
        return queues.ack(queue, receipts);
      });
      open = { receipts, answer };
    }
    open.receipts.push(receipt);
    return (await open.answer).ok.includes(receipt);
  };
}

async function runJob<Body>(
  queues: Queues,
  job: LeasedJob<Body>,
  handler: JobHandler<Body>,
  { lease, onError, ack }: Settings,
): Promise<void> {
  const { queue, receipt } = job;
  const lost = new AbortController();
  const leaseLost = (): Error =>
    new Error(`the lease on job ${job.id} was lost, so it may run again`);

  const renewEveryMs = (lease * 1000) / RENEWALS_PER_LEASE;
  let renewing: { stop: AbortController; ended: Promise<void> } | undefined;
  async function keepLease(signal: AbortSignal): Promise<void> {
    for (; !signal.aborted; await sleep(renewEveryMs, signal)) {
      try {
        const { stale } = await queues.extend(queue, [receipt], { lease, signal });
        if (stale.length > 0) return lost.abort(leaseLost());
      } catch (error) {
        if (!signal.aborted) onError(error, job);
      }
    }
  }
  // Most jobs end sooner, and then cost only this timer.
  const firstRenewal = setTimeout(() => {
    const stop = new AbortController();
    renewing = { stop, ended: keepLease(stop.signal) };
  }, renewEveryMs);

  let failure: string | undefined;
  try {
    await handler(job, lost.signal);
  } catch (error) {
    failure = String(error).slice(0, MAX_JOB_ERROR_CHARS).toWellFormed();
    if (error !== lost.signal.reason) onError(error, job);
  } finally {
    clearTimeout(firstRenewal);
    renewing?.stop.abort();
    await renewing?.ended;
  }
  const wasHeld =
    failure === undefined
      ? await ack(receipt)
      : (await queues.nack(queue, [receipt], { error: failure })).ok.length > 0;
  if (!wasHeld) throw leaseLost();
}

export async function work<Body>(
  queues: Queues,
  queue: string,
  handler: JobHandler<Body>,
  options: WorkOptions,
): Promise<void> {
  const { concurrency = 1, lease = 30, onError: tell = (error) => console.error(error) } = options;
  if (!(Number.isInteger(concurrency) && concurrency >= 1))
    throw invalid("concurrency", "must be a whole number from 1");
  if (typeof lease !== "number") throw invalid("lease", "must be a number of seconds");
  const givenUp = new AbortController();
  const signal = AbortSignal.any([givenUp.signal, ...(options.signal ? [options.signal] : [])]);
  function onError(error: unknown, job?: LeasedJob): void {
    try {
      tell(error, job);
    } catch (thrown) {
      givenUp.abort(thrown);
    }
  }
  const settings = { lease, onError, ack: sharedAcks(queues, queue) };
  const running = new Set<Promise<unknown>>();
  let onFree = (): void => {};
  try {
    for (let failures = 0; !signal.aborted; ) {
      try {
        const max = Math.min(concurrency - running.size, MAX_BATCH_ITEMS);
        const jobs = await queues.receive<Body>(queue, { max, lease, wait: POLL_SECONDS, signal });
        failures = 0;
        for (const job of jobs) {
          const run = runJob(queues, job, handler, settings)
            .catch((error) => onError(error, job))
            .finally(() => running.delete(run) && onFree());
          running.add(run);
        }
      } catch (error) {
        if (signal.aborted) break;
        if (!isPassing(error) && !hasCode(error, "paused", "storage_full")) throw error;
        onError(error);
        await backOff(failures++, signal, error);
      }
      if (running.size >= concurrency)
        await new Promise<void>((resolve) => {
          onFree = resolve;
        });
    }
  } finally {
    await Promise.all(running);
  }
  givenUp.signal.throwIfAborted();
}
