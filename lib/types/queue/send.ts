import { newId } from "@/lib/core/ids";
import { DEFAULT_JOB_ATTEMPTS } from "@/lib/core/limits";
import type { Draft } from "@/lib/primitives/draft";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { writeList } from "@/lib/primitives/write-list";
import type { Change } from "@/lib/workspace/audit";
import { type Caller, hasTool } from "@/lib/workspace/callers";
import { asOf, changeOf, describeJob, NO_PLACE, type StoredJob } from "./jobs";
import type { Queue } from "./queue";
import { QueueDraft } from "./queue-draft";
import type { Job, NewJob } from "./schemas";

function createJob(draft: Draft, input: NewJob): StoredJob {
  return {
    id: newId(),
    serial: draft.nextVersion(),
    state: input.delay ? "delayed" : "ready",
    place: NO_PLACE,
    priority: input.priority ?? 0,
    attempts: 0,
    max_attempts: input.max_attempts ?? DEFAULT_JOB_ATTEMPTS,
    available_at: draft.now + (input.delay ?? 0),
    created_at: draft.now,
    last_error: null,
    dedup_key: input.dedup_key ?? null,
    lease: null,
    bodyBytes: Buffer.byteLength(input.body),
    body: input.body,
  };
}

async function findHolder(queue: Queue, dedupKey: string): Promise<StoredJob | undefined> {
  for (const saved of await queue.jobs(await queue.holdersOf(dedupKey))) {
    const job = await asOf(queue.clock, saved);
    if (job.state !== "dead") return job;
  }
  return undefined;
}

/** What others stored is shown only to a caller who could receive it. */
async function describeDuplicate(queue: Queue, job: StoredJob, caller: Caller): Promise<Job> {
  const shown = hasTool(caller, "queue_receive")
    ? describeJob(queue.name, job, await queue.bodyOf(job))
    : describeJob(queue.name, { ...job, last_error: null }, undefined);
  return { ...shown, deduplicated: true };
}

export async function applySend(
  draft: Draft,
  name: string,
  inputs: readonly NewJob[],
  caller: Caller,
): Promise<Job[]> {
  const queue = await QueueDraft.open(draft, name);
  const made: StoredJob[] = [];
  const answers: Job[] = [];
  for (const input of inputs) {
    const key = input.dedup_key;
    const holder =
      key && (made.find(({ dedup_key }) => dedup_key === key) ?? (await findHolder(queue, key)));
    if (holder) {
      answers.push(await describeDuplicate(queue, holder, caller));
    } else {
      const job = createJob(draft, input);
      made.push(job);
      answers.push(describeJob(name, job, input.body));
    }
  }
  await queue.apply(made.map((to) => ({ to })));
  if (made.length > 0) draft.countStored(0, 0);
  return answers;
}

export function changeOfSend(name: string, { data }: { data: Job[] }): Change | undefined {
  return changeOf(
    name,
    data.filter((job) => !job.deduplicated).map(({ id }) => id),
  );
}

export function sendJobs(
  ctx: PrimitiveContext,
  name: string,
  jobs: NewJob[],
): Promise<{ data: Job[] }> {
  return writeList(ctx, jobs, {
    bytesOf: ({ body }) => body.length,
    apply: (draft, part) => applySend(draft, name, part, ctx.caller),
    changeOf: (sent) => changeOfSend(name, sent),
  });
}
