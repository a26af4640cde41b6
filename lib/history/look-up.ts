import { LINES_PER_LOOKUP, lookUps, type RecordValue } from "@/lib/store/queries/records";
import type { Reader } from "@/lib/store/store";
import type { Point } from "./lines";

export type Part = "whole" | "meta";

const PARAM_NAMES = lookUps.map((_, step) => [`line${step}`, `epoch${step}`] as const);

/** The nearest row of a key along a chain, which may be a tombstone. */
export async function lookUp(
  tx: Reader,
  chain: readonly Point[],
  key: string,
  part: Part,
): Promise<RecordValue | undefined> {
  for (let from = 0; from < chain.length; from += LINES_PER_LOOKUP) {
    const count = Math.min(chain.length - from, LINES_PER_LOOKUP);
    const params: Record<string, unknown> = { key };
    for (let step = 0; step < count; step++) {
      const [lineName, epochName] = PARAM_NAMES[step] as (typeof PARAM_NAMES)[number];
      const { line, epoch } = chain[from + step] as Point;
      params[lineName] = line;
      params[epochName] = epoch;
    }
    const found = await tx.one((lookUps[count - 1] as (typeof lookUps)[number])[part], params);
    if (found) return found;
  }
  return undefined;
}

export async function isLive(tx: Reader, chain: readonly Point[], key: string): Promise<boolean> {
  return typeof (await lookUp(tx, chain, key, "meta"))?.meta === "string";
}
