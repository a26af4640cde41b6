import { ApiError, quote } from "@/lib/core/errors";
import { encodeCursor, type Page, takePage } from "@/lib/core/pages";
import type { View } from "@/lib/history/view";
import { readData } from "@/lib/primitives/data";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { Clock } from "./clock";
import type { Run } from "./job-index";
import { asOf, describeJob, type StoredJob, sizeOf } from "./jobs";
import { firstPending } from "./positions";
import { Queue } from "./queue";
import type { Job, JobState, ListJobs, ListQueues, QueueInfo } from "./schemas";

/** The indexes that can hold a state's jobs, in the order listed. */
const SOURCES: Record<JobState, JobState[]> = {
  delayed: ["delayed"],
  ready: ["leased", "delayed", "ready"],
  leased: ["leased"],
  dead: ["dead", "leased"],
};

interface Listed {
  job: StoredJob;
  cursor: string;
}

export function readQueue<T>(
  ctx: PrimitiveContext,
  name: string,
  work: (queue: Queue) => Promise<T>,
): Promise<T> {
  return readData(ctx, async (view, now) =>
    work(await Queue.read(view, await Clock.read(view, now), name)),
  );
}

async function* countQueues(view: View, now: number, after?: string): AsyncGenerator<QueueInfo> {
  for await (const queue of Queue.all(view, await Clock.read(view, now), after)) {
    yield await queue.count();
  }
}

export async function countPendingJobs(view: View, now: number): Promise<number> {
  let pending = 0;
  for await (const { delayed, ready, leased } of countQueues(view, now)) {
    pending += delayed + ready + leased;
  }
  return pending;
}

export function listQueues(ctx: PrimitiveContext, query: ListQueues): Promise<Page<QueueInfo>> {
  return readData(ctx, (view, now) =>
    takePage(countQueues(view, now, query.cursor), { ...query, cursorOf: ({ name }) => name }),
  );
}

export function countJobs(ctx: PrimitiveContext, name: string): Promise<QueueInfo> {
  return readQueue(ctx, name, (queue) => queue.count());
}

/** The runs of one index, from a position on, whose jobs are now in a state. */
async function* runsInState(
  queue: Queue,
  source: JobState,
  state: JobState,
  start: string,
): AsyncGenerator<Run> {
  const index = queue.index(source);
  if (source === "ready" || source === "dead") return yield* index.runs(start);
  const pending = firstPending(source, queue.clock);
  if (source === state) return yield* index.runs(start > pending ? start : pending);
  for await (const run of index.runs(start, pending)) {
    if ((await queue.stateAfter(source, run.position)) === state) yield run;
  }
}

/** A cursor names an index, a position in it, and an id in that run. */
async function* jobsInState(queue: Queue, state: JobState, after = ""): AsyncGenerator<Listed> {
  const [lastSource, lastPosition = "", lastId = ""] = after.split(" ");
  const sources = SOURCES[state];
  for (const source of sources.slice(Math.max(0, sources.indexOf(lastSource as JobState)))) {
    const start = source === lastSource ? lastPosition : "";
    for await (const { position, ids } of runsInState(queue, source, state, start)) {
      const unseen = ids.toSorted().filter((id) => position !== start || id > lastId);
      for (const job of await queue.jobs(unseen)) {
        yield { job, cursor: `${source} ${position} ${job.id}` };
      }
    }
  }
}

async function* jobsByAge(queue: Queue, { cursor = "", limit }: ListJobs): AsyncGenerator<Listed> {
  for await (const job of queue.allJobs(cursor, limit + 1)) yield { job, cursor: job.id };
}

export async function describeSaved(queue: Queue, job: StoredJob, withBody = true): Promise<Job> {
  const body = withBody ? await queue.bodyOf(job) : undefined;
  return describeJob(queue.name, await asOf(queue.clock, job), body);
}

export function listJobs(ctx: PrimitiveContext, name: string, query: ListJobs): Promise<Page<Job>> {
  return readQueue(ctx, name, async (queue) => {
    const { state, cursor, limit, max_body_bytes = Number.POSITIVE_INFINITY } = query;
    const showsBody = (job: StoredJob): boolean => job.bodyBytes <= max_body_bytes;
    const page = await takePage(
      state ? jobsInState(queue, state, cursor) : jobsByAge(queue, query),
      {
        limit,
        cursorOf: (listed) => encodeCursor(listed.cursor),
        bytesOf: ({ job }) => sizeOf(job) - (showsBody(job) ? 0 : job.bodyBytes),
      },
    );
    const data: Job[] = [];
    for (const { job } of page.data) data.push(await describeSaved(queue, job, showsBody(job)));
    return { ...page, data };
  });
}

export function getJob(ctx: PrimitiveContext, name: string, id: string): Promise<Job> {
  return readQueue(ctx, name, async (queue) => {
    const job = await queue.job(id);
    if (job) return describeSaved(queue, job);
    throw new ApiError("not_found", `the queue "${name}" has no job ${quote(id)}`);
  });
}
