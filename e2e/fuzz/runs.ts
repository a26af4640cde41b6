import fc from "fast-check";
import { test } from "vitest";

const { FUZZ_SEED = "1", FUZZ_TIMES = "1" } = process.env;

export const PATIENCE = { timeout: 120_000 * Math.max(1, Number(FUZZ_TIMES)) };

/** fast-check's settings for a test of `quickRuns` cases, which `FUZZ_TIMES` multiplies. */
export function runs(quickRuns: number): { seed: number; numRuns: number } {
  return { seed: Number(FUZZ_SEED), numRuns: Math.ceil(quickRuns * Number(FUZZ_TIMES)) };
}

export function fuzz(name: string, quickRuns: number, property: fc.IRawProperty<any>): void {
  test(name, PATIENCE, () => fc.assert(property, runs(quickRuns)));
}
