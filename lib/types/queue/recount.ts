import { SORTABLE_NUMBER_CHARS } from "@/lib/core/key-order";
import { type Counts, compareCount, type Subject } from "@/lib/primitives/recount";
import { Clock } from "./clock";
import { type StoredJob, sizeOf } from "./jobs";
import { positionOf } from "./positions";
import { Queue, readHeader } from "./queue";
import { JobState } from "./schemas";

const JOBS_PER_READ = 500;

/** Whether a job with these fields would be put at this position. */
function belongsAt(job: StoredJob, position: string): boolean {
  const own = positionOf(job, () => 0);
  return own.slice(0, -SORTABLE_NUMBER_CHARS) === position.slice(0, -SORTABLE_NUMBER_CHARS);
}

/** Returns how many jobs the index of one state leads to. */
async function checkIndex(subject: Subject, queue: Queue, state: JobState): Promise<number> {
  const index = queue.index(state);
  let indexed = 0;
  for await (const { position, ids } of index.runs()) {
    indexed += ids.length;
    const jobs = new Map((await queue.jobs(ids, "meta")).map((job) => [job.id, job]));
    for (const id of ids) {
      const job = jobs.get(id);
      if (job?.state === state && job.place.endsWith(position) && belongsAt(job, position))
        continue;
      subject.fault(`the ${state} index has job ${id}, which is gone or belongs elsewhere`);
    }
  }
  compareCount(subject, `jobs in the ${state} index`, indexed, index.size);
  return indexed;
}

async function recountQueue(subject: Subject, queue: Queue): Promise<Required<Counts>> {
  const counts = { items: 0, bytes: 0 };
  for await (const job of queue.allJobs("", JOBS_PER_READ)) {
    counts.items++;
    counts.bytes += sizeOf(job);
    if (Buffer.byteLength((await queue.bodyOf(job)) ?? "") !== job.bodyBytes) {
      subject.fault(`the body of job ${job.id} is missing or has the wrong size`);
    }
    if (job.dedup_key === null || job.state === "dead") continue;
    if (!(await queue.holdersOf(job.dedup_key)).includes(job.id)) {
      subject.fault(`job ${job.id} is missing from the index of dedup keys`);
    }
  }
  let indexed = 0;
  for (const state of JobState.options) indexed += await checkIndex(subject, queue, state);
  compareCount(subject, "jobs in the indexes", indexed, counts.items);
  compareCount(subject, "bytes", counts.bytes, (await readHeader(queue.view, queue.name)).bytes);
  return counts;
}

export async function recountQueues(subject: Subject): Promise<Counts> {
  const counts = { items: 0, bytes: 0 };
  for await (const queue of Queue.all(subject.view, await Clock.read(subject.view, 0))) {
    const fault = (problem: string): void => subject.fault(`queue ${queue.name}: ${problem}`);
    const { items, bytes } = await recountQueue({ ...subject, fault }, queue);
    counts.items += items;
    counts.bytes += bytes;
  }
  return counts;
}
