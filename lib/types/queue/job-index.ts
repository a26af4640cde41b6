import { prefixRange, SORTABLE_NUMBER_CHARS, sortableNumber } from "@/lib/core/key-order";
import type { View } from "@/lib/history/view";
import type { Draft } from "@/lib/primitives/draft";

const MAX_LANES = 8;

/** A range of the index's records. It has no live run before `floor`. */
export interface Lane {
  id: string;
  floor: string;
  jobs: number;
}

/** One record: jobs that entered a state together, so that a batch costs the index one write. */
export interface Run {
  position: string;
  ids: string[];
}

/**
 * The jobs of one queue in one state, in order of position.
 *
 * On a fork or after a snapshot, removed runs leave tombstones, and a floor lets scans start past
 * them. Lowering it for a retry or an urgent job would bring them all back into the scan, so a run
 * that sorts before the floor opens a new lane instead. Every run of a lane sorts before the floor
 * of the next one.
 */
export class JobIndex {
  /** `lanes` is changed in place, and is the owner's to save. */
  constructor(
    private readonly view: View,
    private readonly prefix: string,
    private readonly lanes: Lane[],
  ) {}

  get size(): number {
    return this.lanes.reduce((sum, lane) => sum + lane.jobs, 0);
  }

  /** Make no change to the index until this has ended. */
  async *runs(start = "", end?: string): AsyncGenerator<Run> {
    for (const lane of this.lanes) {
      if (end !== undefined && lane.floor >= end) return;
      const prefix = this.prefix + lane.id;
      let isFirst = start <= lane.floor;
      const range = { ...prefixRange(prefix), start: prefix + (isFirst ? lane.floor : start) };
      for await (const { key, meta } of this.view.scan(range)) {
        const position = key.slice(prefix.length);
        if (isFirst) lane.floor = position;
        isFirst = false;
        if (end !== undefined && position >= end) return;
        yield { position, ids: meta.split(" ") };
      }
    }
  }

  /** The ids of the first jobs, of those before `end` if it is given. */
  async first(count: number, end?: string): Promise<string[]> {
    const found: string[] = [];
    for await (const { ids } of this.runs("", end)) if (found.push(...ids) >= count) break;
    return found.slice(0, count);
  }

  /** The key of the record of the run at a place. */
  keyOf(place: string): string {
    return this.prefix + place;
  }

  /** Counts a run in, and returns its place. Its record is the owner's to write. */
  add(draft: Draft, { position, ids }: Run): string {
    const lane = this.lanes.findLast(({ floor }) => floor <= position) ?? this.frontLane(draft);
    if (position < lane.floor) lane.floor = position;
    lane.jobs += ids.length;
    return lane.id + position;
  }

  /** Counts jobs out of the run at a place. */
  remove(place: string, jobs: number): void {
    const laneId = place.slice(0, SORTABLE_NUMBER_CHARS);
    const lane = this.lanes.find(({ id }) => id === laneId) as Lane;
    lane.jobs -= jobs;
    if (lane.jobs === 0) this.lanes.splice(this.lanes.indexOf(lane), 1);
  }

  /** Lane ids are never reused, so a new lane has no tombstones. */
  private frontLane(draft: Draft): Lane {
    if (this.lanes.length < MAX_LANES) {
      this.lanes.unshift({ id: sortableNumber(draft.nextVersion()), floor: "", jobs: 0 });
    }
    return this.lanes[0] as Lane;
  }
}
