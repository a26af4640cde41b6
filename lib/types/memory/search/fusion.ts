import type { Ranked } from "./protocol";

/** How far down each ranking fusion looks. */
export const FUSION_DEPTH = 200;

/**
 * The mean of both scores, each scaled to run from 0 to 1. Unlike fusion by rank, this keeps the gap
 * between a clear winner and the rest. BM25 starts at 0; similarities have no natural floor, so
 * theirs is the lowest one listed.
 */
export function fuse(byWords: Ranked[], byVector: Ranked[]): Ranked[] {
  const scores = new Map<number, number>();
  function add(ranking: Ranked[], floor: number): void {
    const range = (ranking[0]?.score ?? 0) - floor;
    for (const { doc, score } of ranking) {
      scores.set(doc, (scores.get(doc) ?? 0) + (range > 0 ? (score - floor) / range : 1) / 2);
    }
  }
  add(byWords, 0);
  add(byVector, byVector.at(-1)?.score ?? 0);
  return [...scores].map(([doc, score]) => ({ doc, score })).sort((a, b) => b.score - a.score);
}
