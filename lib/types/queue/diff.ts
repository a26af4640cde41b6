import { isDeepStrictEqual } from "node:util";
import { narrowRange, prefixRange } from "@/lib/core/key-order";
import { changedKeys } from "@/lib/history/changed-keys";
import type { View } from "@/lib/history/view";
import { type Differences, differenceOf } from "@/lib/primitives/time-travel/diff";
import { Clock } from "./clock";
import { Queue } from "./queue";
import { describeSaved } from "./read";
import type { Job } from "./schemas";

const JOB_RECORD = /^j([^/]+)\/job\/(.+)$/;

/** A job's key in a diff is `<queue>/<id>`, which sorts as its record does. */
function recordKey(key: string): string {
  return `j${key.replace("/", "/job/")}`;
}

async function findJob(
  view: View,
  clock: Clock,
  name: string,
  id: string,
): Promise<Job | undefined> {
  const queue = await Queue.read(view, clock, name);
  const job = await queue.job(id);
  return job && describeSaved(queue, job);
}

export const jobDifferences: Differences<Job> = {
  async *find(from, to, { prefix = "", start }, now) {
    const [fromClock, toClock] = [await Clock.read(from, now), await Clock.read(to, now)];
    const range = narrowRange(prefixRange(recordKey(prefix)), { start: start && recordKey(start) });
    for await (const record of changedKeys(from, to, range)) {
      const [, name, id] = JOB_RECORD.exec(record) ?? [];
      if (!name || !id) continue;
      const [before, after] = [
        await findJob(from, fromClock, name, id),
        await findJob(to, toClock, name, id),
      ];
      if (!isDeepStrictEqual(before, after)) yield differenceOf(`${name}/${id}`, before, after);
    }
  },
  bytesOf: (job) => job.body?.text.length ?? 0,
  describe: (job) => job,
};
