import { HOUR_MS } from "@/lib/core/limits";
import type { UsageReport } from "@/lib/workspace/schemas";

interface Range {
  bars: number;
  barMs: number;
}

export const RANGES = {
  day: { bars: 24, barMs: HOUR_MS },
  week: { bars: 28, barMs: 6 * HOUR_MS },
  month: { bars: 30, barMs: 24 * HOUR_MS },
};

export type RangeName = keyof typeof RANGES;

export interface Bucket {
  start: number;
  operations: number;
  errors: number;
}

/** Where a range begins, so that its last bar ends with the current hour. */
export function rangeStart({ bars, barMs }: Range, now: number): number {
  return (Math.floor(now / HOUR_MS) + 1) * HOUR_MS - bars * barMs;
}

/** The API leaves out hours with no traffic; a chart needs every bar. */
export function bucketsOf(
  hours: UsageReport["data"],
  { bars, barMs }: Range,
  since: number,
): Bucket[] {
  const buckets = Array.from({ length: bars }, (_, index) => ({
    start: since + index * barMs,
    operations: 0,
    errors: 0,
  }));
  for (const { hour, operations, errors } of hours) {
    const bucket = buckets[Math.floor((hour - since) / barMs)];
    if (!bucket) continue;
    bucket.operations += operations;
    bucket.errors += errors;
  }
  return buckets;
}

/** A round number at or above the tallest bar, whose half is whole too. */
export function axisTop(tallest: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(tallest, 1)));
  const steps = [2, 4, 6, 8, 10].map((step) => step * magnitude);
  return steps.find((step) => step >= tallest) as number;
}
