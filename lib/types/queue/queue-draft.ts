import { KIB } from "@/lib/core/limits";
import type { Entry } from "@/lib/history/view";
import type { Draft } from "@/lib/primitives/draft";
import { Clock } from "./clock";
import { asOf, encodeJob, NO_PLACE, type StoredJob, sizeOf } from "./jobs";
import { firstPending, intoRuns, positionOf, TIMED_STATES } from "./positions";
import { type Header, headerKey, Queue, readHeader } from "./queue";
import { type JobState, JobState as States } from "./schemas";

const MAX_INLINE_BODY_BYTES = 2 * KIB;
/** Few enough to rewrite in some milliseconds. */
export const JOBS_PER_STEP = 200;

/** A job as it was saved, and as it is to be. A new job has no `from`, and a removed one no `to`. */
export interface Move {
  from?: StoredJob;
  to?: StoredJob;
}

function heldDedupKey(job: StoredJob | undefined): string | null {
  return job && job.state !== "dead" ? job.dedup_key : null;
}

/** A queue while one write changes it. */
export class QueueDraft extends Queue {
  private constructor(
    private readonly draft: Draft,
    clock: Clock,
    name: string,
    header: Header,
  ) {
    super(draft.head, clock, name, header);
  }

  static async open(draft: Draft, name: string): Promise<QueueDraft> {
    const clock = await Clock.read(draft.head, draft.now);
    return new QueueDraft(draft, clock, name, await readHeader(draft.head, name));
  }

  /** The one way to change jobs: it keeps the indexes and totals in step. It checks no cap. */
  async apply(moves: readonly Move[]): Promise<void> {
    if (moves.length === 0) return;
    await this.leaveRuns(moves.map(({ from }) => from).filter((job) => job !== undefined));
    const erased: string[] = [];
    for (const move of moves) {
      const { from, to } = move;
      const bytes = sizeOf(to) - sizeOf(from);
      this.header.bytes += bytes;
      this.draft.count((to ? 1 : 0) - (from ? 1 : 0), bytes);
      if (heldDedupKey(from) !== heldDedupKey(to)) await this.updateHolders(move);
      if (from && !to) erased.push(...this.recordsOf(from));
    }
    await this.draft.head.deleteAll(erased);
    for (const run of intoRuns(moves.map(({ to }) => to).filter((job) => job !== undefined))) {
      await this.saveRun(run);
    }
    await this.draft.head.put(headerKey(this.name), JSON.stringify(this.header));
  }

  /** Saves some of the jobs whose delay or lease has ended in their new state. Returns how many. */
  async catchUp(): Promise<number> {
    const moves: Move[] = [];
    for (const state of TIMED_STATES) {
      const ids = await this.index(state).first(JOBS_PER_STEP, firstPending(state, this.clock));
      for (const from of await this.jobs(ids))
        moves.push({ from, to: await asOf(this.clock, from) });
    }
    await this.apply(moves);
    return moves.length;
  }

  /** Takes the queue off the list and out of the totals. Returns how many jobs it had. */
  async drop(): Promise<number> {
    const jobs = States.options.reduce((sum, state) => sum + this.index(state).size, 0);
    this.draft.count(-jobs, -this.header.bytes);
    await this.draft.head.delete(headerKey(this.name));
    return jobs;
  }

  private async leaveRuns(jobs: readonly StoredJob[]): Promise<void> {
    const runs = new Map<string, { state: JobState; ids: Set<string> }>();
    for (const { id, state, place } of jobs) {
      const run = runs.get(place) ?? { state, ids: new Set() };
      run.ids.add(id);
      runs.set(place, run);
    }
    for (const [place, { state, ids }] of runs)
      await this.index(state).remove(this.draft, place, ids);
  }

  private async saveRun(jobs: StoredJob[]): Promise<void> {
    const { draft } = this;
    const last = jobs.at(-1) as StoredJob;
    const position = positionOf(last, () => draft.nextVersion());
    const place = await this.index(last.state).add(draft, {
      position,
      ids: jobs.map(({ id }) => id),
    });
    const changed: Entry[] = [];
    const added: Entry[] = [];
    for (const job of jobs) {
      const [key, bodyKey] = this.recordsOf(job);
      const entry = { key, meta: encodeJob(job, place), body: bodyKey ? null : job.body };
      (job.place === NO_PLACE ? added : changed).push(entry);
      if (bodyKey && job.place === NO_PLACE) added.push({ key: bodyKey, meta: "", body: job.body });
    }
    await draft.head.putAll(changed);
    await draft.head.addAll(added);
  }

  private recordsOf({ id, bodyBytes }: StoredJob): [job: string, ...body: string[]] {
    const key = this.key("job", id);
    return bodyBytes > MAX_INLINE_BODY_BYTES ? [key, this.key("body", id)] : [key];
  }

  /** A key can have several holders, since a dead job may be redriven after a new one was sent. */
  private async updateHolders({ from, to }: Move): Promise<void> {
    const { id, dedup_key } = (from ?? to) as StoredJob;
    const others = (await this.holdersOf(dedup_key as string)).filter((holder) => holder !== id);
    const holders = heldDedupKey(to) === null ? others : [...others, id];
    const key = this.dedupRecord(dedup_key as string);
    if (holders.length > 0) await this.draft.head.put(key, holders.join(" "));
    else await this.draft.head.delete(key);
  }
}
