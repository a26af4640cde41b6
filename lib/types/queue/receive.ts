import { LRUCache } from "lru-cache";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { Waiter } from "@/lib/primitives/waiter";
import { type App, defineService } from "@/lib/workspace/app";
import { partOf } from "@/lib/workspace/callers";
import { describeJob, type StoredJob } from "./jobs";
import { JOBS_PER_STEP, QueueDraft } from "./queue-draft";
import { readQueue } from "./read";
import { newLease, receiptOf } from "./receipts";
import type { Job, Receive } from "./schemas";

interface Delivery {
  jobs: Job[];
  hasChanged: boolean;
  hasMore: boolean;
}

async function applyReceive(draft: Draft, name: string, input: Receive): Promise<Delivery> {
  const queue = await QueueDraft.open(draft, name);
  const caughtUp = await queue.catchUp();
  // The job that comes first may be among those still to be caught up with, in further writes.
  if (caughtUp >= JOBS_PER_STEP) return { jobs: [], hasChanged: true, hasMore: true };
  const lease = newLease(queue.clock, input.lease);
  const moves = (await queue.jobs(await queue.index("ready").first(input.max))).map((from) => ({
    from,
    to: { ...from, state: "leased", attempts: from.attempts + 1, lease } satisfies StoredJob,
  }));
  await queue.apply(moves);
  const jobs: Job[] = [];
  for (const { to } of moves) {
    const job = describeJob(name, to, await queue.bodyOf(to));
    job.receipt = receiptOf(to.id, lease);
    jobs.push(job);
  }
  return { jobs, hasChanged: caughtUp + jobs.length > 0, hasMore: queue.index("ready").size > 0 };
}

/** The queues that had jobs left after their last receive, and so are not worth a look first. */
const backlogged = defineService("backlogs", () => new LRUCache<string, true>({ max: 10_000 }));

/** Leases the jobs that are ready. If there are none, it writes nothing and says when to retry. */
async function poll(
  ctx: PrimitiveContext,
  name: string,
  input: Receive,
  callerLeft: AbortSignal,
): Promise<{ jobs: Job[]; retryAt: number }> {
  const [backlogs, key] = [backlogged(ctx.app), `${ctx.primitive.id} ${name}`];
  for (;;) {
    const retryAt = backlogs.has(key)
      ? 0
      : await readQueue(ctx, name, (queue) => queue.nextChance());
    if (retryAt > ctx.app.now()) return { jobs: [], retryAt };
    const { jobs, hasMore } = await writeData<Delivery>(
      partOf(ctx),
      ({ jobs, hasChanged }) =>
        hasChanged ? { targets: [name, ...jobs.map(({ id }) => id)] } : undefined,
      async (draft) => {
        // Jobs leased to nobody would lose an attempt, and wait out the lease.
        callerLeft.throwIfAborted();
        const delivery = await applyReceive(draft, name, input);
        if (delivery.jobs.length > 0) await ctx.remember?.(draft.tx, { data: delivery.jobs });
        return delivery;
      },
    );
    if (hasMore) backlogs.set(key, true);
    else backlogs.delete(key);
    if (jobs.length > 0) return { jobs, retryAt };
  }
}

/** The long polls of each queue, longest waiting first. */
const waitingLines = defineService("long polls", () => new Map<string, Set<Waiter>>());

/** Only the first in line follows the data, so a send wakes one poll however many there are. */
function joinLine(app: App, key: string, waiter: Waiter): () => void {
  const lines = waitingLines(app);
  const line = lines.get(key) ?? new Set();
  lines.set(key, line.add(waiter));
  if (line.size === 1) waiter.followData();
  return () => {
    line.delete(waiter);
    const [first] = line;
    if (first) first.followData();
    else lines.delete(key);
  };
}

export async function receiveJobs(
  ctx: PrimitiveContext,
  name: string,
  input: Receive,
  callerLeft: AbortSignal,
): Promise<{ data: Job[] }> {
  const deadline = ctx.app.now() + (input.wait ?? 0);
  let { jobs, retryAt } = await poll(ctx, name, input, callerLeft);
  if (jobs.length > 0 || !input.wait) return { data: jobs };

  const waiter = new Waiter(ctx, ["queue_receive"], callerLeft);
  const leaveLine = joinLine(ctx.app, `${ctx.primitive.id} ${name}`, waiter);
  try {
    while (jobs.length === 0 && ctx.app.now() < deadline) {
      if (!(await waiter.wait(Math.min(retryAt, deadline)))) break;
      ({ jobs, retryAt } = await poll(ctx, name, input, callerLeft));
    }
    return { data: jobs };
  } finally {
    leaveLine();
    waiter.close();
  }
}
