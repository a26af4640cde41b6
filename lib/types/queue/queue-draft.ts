import { KIB } from "@/lib/core/limits";
import { Head } from "@/lib/history/head";
import type { Entry, Value } from "@/lib/history/view";
import type { Draft } from "@/lib/primitives/draft";
import type { WritableCell, Writer } from "@/lib/store/store";
import { Clock } from "./clock";
import type { JobIndex } from "./job-index";
import { asOf, encodeJob, NO_PLACE, type StoredJob, sizeOf } from "./jobs";
import { firstPending, intoRuns, positionOf, TIMED_STATES } from "./positions";
import { EMPTY_HEADER, type Header, headerKey, Queue, readHeader } from "./queue";
import { JobState } from "./schemas";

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

/** By head line and name; null for a queue that has been purged. Only writes use it. */
const headerCell: WritableCell<`${number} ${string}`, Header | null> = {
  name: "queue header",
  load(tx, id) {
    const [line, name] = id.split(" ") as [string, string];
    return readHeader(new Head(tx as Writer, Number(line)), name);
  },
  save(tx, id, header) {
    const [line, name] = id.split(" ") as [string, string];
    const head = new Head(tx, Number(line));
    return header
      ? head.put(headerKey(name), JSON.stringify(header))
      : head.delete(headerKey(name));
  },
};

function copyOf(header: Header): Header {
  const copy = { ...header };
  for (const state of JobState.options) copy[state] = header[state].map((lane) => ({ ...lane }));
  return copy;
}

/** The records that one `apply` changes, so that each kind of change is one round trip. */
interface Edits {
  erased: string[];
  changed: Entry[];
  /** With keys that have never been used. */
  added: Entry[];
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
    const header = await draft.tx.load(headerCell, `${draft.head.line} ${name}`);
    return new QueueDraft(draft, await Clock.of(draft), name, copyOf(header ?? EMPTY_HEADER));
  }

  /** The one way to change jobs: it keeps the indexes and totals in step. It checks no cap. */
  async apply(moves: readonly Move[]): Promise<void> {
    if (moves.length === 0) return;
    const edits: Edits = { erased: [], changed: [], added: [] };
    await this.leaveRuns(
      edits,
      moves.map(({ from }) => from).filter((job) => job !== undefined),
    );
    for (const move of moves) {
      const { from, to } = move;
      const bytes = sizeOf(to) - sizeOf(from);
      this.header.bytes += bytes;
      this.draft.count((to ? 1 : 0) - (from ? 1 : 0), bytes);
      if (heldDedupKey(from) !== heldDedupKey(to)) await this.updateHolders(move);
      if (from && !to) edits.erased.push(...this.recordsOf(from));
    }
    for (const run of intoRuns(moves.map(({ to }) => to).filter((job) => job !== undefined))) {
      this.enterRun(edits, run);
    }
    const { head } = this.draft;
    if (edits.erased.length > 0) await head.deleteAll(edits.erased);
    if (edits.changed.length > 0) await head.putAll(edits.changed);
    if (edits.added.length > 0) await head.addAll(edits.added);
    this.stageHeader(copyOf(this.header));
  }

  /** Saves some of the jobs whose delay or lease has ended in their new state. Returns how many. */
  async catchUp(): Promise<number> {
    const moves: Move[] = [];
    for (const state of TIMED_STATES) {
      const ids = await this.index(state).first(JOBS_PER_STEP, firstPending(state, this.clock));
      if (ids.length === 0) continue;
      for (const from of await this.jobs(ids))
        moves.push({ from, to: await asOf(this.clock, from) });
    }
    await this.apply(moves);
    return moves.length;
  }

  /** Takes the queue off the list and out of the totals. Returns how many jobs it had. */
  drop(): number {
    const jobs = JobState.options.reduce((sum, state) => sum + this.index(state).size, 0);
    this.draft.count(-jobs, -this.header.bytes);
    this.stageHeader(null);
    return jobs;
  }

  private stageHeader(header: Header | null): void {
    this.draft.tx.stage(headerCell, `${this.draft.head.line} ${this.name}`, header);
  }

  private async leaveRuns(edits: Edits, jobs: readonly StoredJob[]): Promise<void> {
    if (jobs.length === 0) return;
    const runs = new Map<string, { index: JobIndex; place: string; ids: Set<string> }>();
    for (const { id, state, place } of jobs) {
      const run = runs.get(place) ?? { index: this.index(state), place, ids: new Set() };
      run.ids.add(id);
      runs.set(place, run);
    }
    const left = [...runs.values()];
    const records = await this.view.getEach(
      left.map(({ index, place }) => index.keyOf(place)),
      "meta",
    );
    for (const [at, { index, place, ids }] of left.entries()) {
      const rest = (records[at] as Value).meta.split(" ").filter((id) => !ids.has(id));
      const key = index.keyOf(place);
      if (rest.length > 0) edits.changed.push({ key, meta: rest.join(" "), body: null });
      else edits.erased.push(key);
      index.remove(place, ids.size);
    }
  }

  private enterRun({ changed, added }: Edits, jobs: StoredJob[]): void {
    const last = jobs.at(-1) as StoredJob;
    const index = this.index(last.state);
    const ids = jobs.map(({ id }) => id);
    const position = positionOf(last, () => this.draft.nextVersion());
    const place = index.add(this.draft, { position, ids });
    // Only a job that is ready once more goes back to a position that it has had.
    const isReturn = last.state === "ready" && last.place !== NO_PLACE;
    (isReturn ? changed : added).push({ key: index.keyOf(place), meta: ids.join(" "), body: null });
    for (const job of jobs) {
      const [key, bodyKey] = this.recordsOf(job);
      const entry = { key, meta: encodeJob(job, place), body: bodyKey ? null : job.body };
      (job.place === NO_PLACE ? added : changed).push(entry);
      if (bodyKey && job.place === NO_PLACE) added.push({ key: bodyKey, meta: "", body: job.body });
    }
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
