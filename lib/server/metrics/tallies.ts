// Counting is on the path of every request, so it is plain numbers until a scrape asks for them.
import { defineService } from "@/lib/workspace/app";

export const BUCKET_BOUNDS_MS = [0.25, 1, 2.5, 5, 10, 25, 50, 100, 250, 1000, 5000, 30_000];

type Outcome = number | string;

export interface Series {
  byOutcome: Map<Outcome, { count: number }>;
  /** One for each bound, and a last for all that took longer. */
  buckets: number[];
  totalMs: number;
}

/** How often each kind of work ran, how it ended and how long it took. */
export class Tally {
  readonly series = new Map<string, Series>();

  /** `name` is one of a few that the program itself gives. `start` is from `performance.now()`. */
  count(name: string, outcome: Outcome, start: number): void {
    const ms = performance.now() - start;
    const series = this.series.get(name) ?? this.add(name);
    const ended = series.byOutcome.get(outcome);
    if (ended) ended.count++;
    else series.byOutcome.set(outcome, { count: 1 });
    let bucket = 0;
    while (bucket < BUCKET_BOUNDS_MS.length && ms > (BUCKET_BOUNDS_MS[bucket] as number)) bucket++;
    (series.buckets[bucket] as number)++;
    series.totalMs += ms;
  }

  private add(name: string): Series {
    const buckets = [...BUCKET_BOUNDS_MS.map(() => 0), 0];
    const series = { byOutcome: new Map(), buckets, totalMs: 0 };
    this.series.set(name, series);
    return series;
  }
}

export const tallies = defineService("tallies", () => ({
  requests: new Tally(),
  jobs: new Tally(),
}));
