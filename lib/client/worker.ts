import { MAX_BATCH_ITEMS, MAX_JOB_ERROR_CHARS } from "@/lib/core/limits";
import { invalid } from "./encode";
import { hasCode } from "./errors";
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
  /** Hears of each failure that the worker outlives. Default: `console.error`. */
  onError?(error: unknown, job?: LeasedJob): void;
}

type Settings = Required<Pick<WorkOptions, "lease" | "onError">>;

async function runJob<Body>(
  queues: Queues,
  job: LeasedJob<Body>,
  handler: JobHandler<Body>,
  { lease, onError }: Settings,
): Promise<void> {
  const { queue, receipt } = job;
  const [done, lost] = [new AbortController(), new AbortController()];
  const leaseLost = (): Error =>
    new Error(`the lease on job ${job.id} was lost, so it may run again`);

  async function keepLease(): Promise<void> {
    const { signal } = done;
    while (!lost.signal.aborted) {
      await sleep((lease * 1000) / RENEWALS_PER_LEASE, signal);
      if (signal.aborted) return;
      try {
        const { stale } = await queues.extend(queue, [receipt], { lease, signal });
        if (stale.length > 0) lost.abort(leaseLost());
      } catch (error) {
        if (!signal.aborted) onError(error, job);
      }
    }
  }

  const keeping = keepLease();
  let failure: string | undefined;
  try {
    await handler(job, lost.signal);
  } catch (error) {
    failure = String(error).slice(0, MAX_JOB_ERROR_CHARS).toWellFormed();
    if (error !== lost.signal.reason) onError(error, job);
  } finally {
    done.abort();
    await keeping;
  }
  const { stale } = await (failure === undefined
    ? queues.ack(queue, [receipt])
    : queues.nack(queue, [receipt], { error: failure }));
  if (stale.length > 0) throw leaseLost();
}

export async function work<Body>(
  queues: Queues,
  queue: string,
  handler: JobHandler<Body>,
  { concurrency = 1, lease = 30, signal, onError = (error) => console.error(error) }: WorkOptions,
): Promise<void> {
  if (!(Number.isInteger(concurrency) && concurrency >= 1))
    throw invalid("concurrency", "must be a whole number from 1");
  if (typeof lease !== "number") throw invalid("lease", "must be a number of seconds");
  const running = new Set<Promise<unknown>>();
  let onFree = (): void => {};
  try {
    for (let failures = 0; !signal?.aborted; ) {
      try {
        const max = Math.min(concurrency - running.size, MAX_BATCH_ITEMS);
        const jobs = await queues.receive<Body>(queue, { max, lease, wait: POLL_SECONDS, signal });
        failures = 0;
        for (const job of jobs) {
          const run = runJob(queues, job, handler, { lease, onError })
            .catch((error) => onError(error, job))
            .finally(() => running.delete(run) && onFree());
          running.add(run);
        }
      } catch (error) {
        if (signal?.aborted) break;
        if (!isPassing(error) && !hasCode(error, "paused", "storage_full")) throw error;
        onError(error);
        await backOff(failures++, signal);
      }
      if (running.size >= concurrency)
        await new Promise<void>((resolve) => {
          onFree = resolve;
        });
    }
  } finally {
    await Promise.all(running);
  }
}
