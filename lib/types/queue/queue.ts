// A queue's records:
//   q<name>                  its header: its size, and the lanes of its indexes
//   j<name>/job/<id>         a job, with its body if that is small
//   j<name>/body/<id>        a large body, which a change of state then need not rewrite
//   j<name>/dedup/<key>      the ids of the jobs with that key that are not dead
//   j<name>/<state>/<place>  a run of an index
import { keyAfter, prefixRange } from "@/lib/core/key-order";
import type { Part, View } from "@/lib/history/view";
import type { Clock } from "./clock";
import { JobIndex, type Lane } from "./job-index";
import { decodeJob, type StoredJob } from "./jobs";
import { endTimeAt, firstPending, leaseAt, TIMED_STATES, type TimedState } from "./positions";
import type { JobState, QueueInfo } from "./schemas";

const HEADER_PREFIX = "q";

export interface Header extends Record<JobState, Lane[]> {
  bytes: number;
}

export function headerKey(name: string): string {
  return HEADER_PREFIX + name;
}

/** A queue that nothing has been sent to reads as an empty one. */
export const EMPTY_HEADER: Header = { bytes: 0, delayed: [], ready: [], leased: [], dead: [] };

export async function readHeader(view: View, name: string): Promise<Header> {
  const meta = await view.getMeta(headerKey(name));
  return meta ? JSON.parse(meta) : EMPTY_HEADER;
}

/** One named queue, at one moment. */
export class Queue {
  readonly prefix: string;

  protected constructor(
    readonly view: View,
    readonly clock: Clock,
    readonly name: string,
    protected readonly header: Header,
  ) {
    this.prefix = `j${name}/`;
  }

  static async read(view: View, clock: Clock, name: string): Promise<Queue> {
    return new Queue(view, clock, name, await readHeader(view, name));
  }

  /** In order of name. */
  static async *all(view: View, clock: Clock, after = ""): AsyncGenerator<Queue> {
    const range = { ...prefixRange(HEADER_PREFIX), start: keyAfter(headerKey(after)) };
    for await (const { key, meta } of view.scan(range)) {
      yield new Queue(view, clock, key.slice(HEADER_PREFIX.length), JSON.parse(meta));
    }
  }

  /** The jobs that were last saved in a state. */
  index(state: JobState): JobIndex {
    return new JobIndex(this.view, this.key(state, ""), this.header[state]);
  }

  /** As it was saved; see `asOf`. */
  async job(id: string): Promise<StoredJob | undefined> {
    return (await this.jobs([id]))[0];
  }

  /** Those that exist, in the order asked for. */
  async jobs(ids: readonly string[], part?: Part): Promise<StoredJob[]> {
    const prefix = this.key("job", "");
    const entries = await this.view.getAll(
      ids.map((id) => prefix + id),
      part,
    );
    return entries.map((entry) => decodeJob(entry.key.slice(prefix.length), entry));
  }

  /** Oldest first. */
  async *allJobs(after: string, expect: number): AsyncGenerator<StoredJob> {
    const prefix = this.key("job", "");
    const range = { ...prefixRange(prefix), start: keyAfter(prefix + after) };
    for await (const entry of this.view.scan({ ...range, bodies: true, expect })) {
      yield decodeJob(entry.key.slice(prefix.length), entry);
    }
  }

  async bodyOf(job: StoredJob): Promise<string> {
    return job.body ?? ((await this.view.get(this.key("body", job.id)))?.body as string);
  }

  async holdersOf(dedupKey: string): Promise<string[]> {
    return (await this.view.getMeta(this.dedupRecord(dedupKey)))?.split(" ") ?? [];
  }

  /** What the jobs of an ended run have become. */
  async stateAfter(state: TimedState, position: string): Promise<JobState> {
    if (state === "delayed") return "ready";
    const lease = leaseAt(position);
    return this.clock.stateAfter(lease, lease.isLastAttempt);
  }

  async count(): Promise<QueueInfo> {
    const info = {
      name: this.name,
      delayed: this.index("delayed").size,
      ready: this.index("ready").size,
      leased: this.index("leased").size,
      dead: this.index("dead").size,
    };
    for (const state of TIMED_STATES) {
      const ended = this.index(state).runs("", firstPending(state, this.clock));
      for await (const { position, ids } of ended) {
        info[state] -= ids.length;
        info[await this.stateAfter(state, position)] += ids.length;
      }
    }
    return info;
  }

  /** The earliest time at which a receive could find a job, if nothing else happens. */
  async nextChance(): Promise<number> {
    if (this.index("ready").size > 0) return this.clock.now;
    let earliest = Number.POSITIVE_INFINITY;
    for (const state of TIMED_STATES) {
      for await (const { position } of this.index(state).runs()) {
        earliest = Math.min(earliest, endTimeAt(state, position, this.clock));
        break;
      }
    }
    return earliest;
  }

  protected key(kind: JobState | "job" | "body" | "dedup", rest: string): string {
    return `${this.prefix}${kind}/${rest}`;
  }

  /** As JSON, any text is fit for a record's key. */
  protected dedupRecord(dedupKey: string): string {
    return this.key("dedup", JSON.stringify(dedupKey));
  }
}
