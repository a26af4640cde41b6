import { expect, test } from "vitest";
import { HOUR_MS } from "@/lib/core/limits";
import { axisTop, bucketsOf, RANGES, rangeStart } from "./buckets";

test.each(Object.entries(RANGES))(
  "a %s holds each of its hours once, the newest last",
  (_, range) => {
    const thisHour = 500_000 * HOUR_MS;
    const hours = Array.from({ length: 1000 }, (_, age) => ({
      hour: thisHour - age * HOUR_MS,
      operations: 1,
      errors: age === 0 ? 1 : 0,
    }));
    const buckets = bucketsOf(hours, range, rangeStart(range, thisHour + 1234));
    expect(buckets.map(({ operations }) => operations)).toEqual(
      Array(range.bars).fill(range.barMs / HOUR_MS),
    );
    expect(buckets.at(-1)?.errors).toBe(1);
  },
);

test("the axis ends on a round number", () => {
  expect([0, 1, 7, 10, 11, 999, 1000, 4001].map(axisTop)).toEqual([
    2, 2, 8, 20, 20, 1000, 2000, 6000,
  ]);
});
