import { LINES_PER_LOOKUP, lookUps, type RecordValue } from "@/lib/store/queries/records";
import type { Reader } from "@/lib/store/store";
import type { Point } from "./lines";

export type Part = "whole" | "meta";

/** The query for as much of a chain as one statement covers. */
function queryFor(chain: readonly Point[], part: Part): (typeof lookUps)[number][Part] {
  return (lookUps[Math.min(chain.length, LINES_PER_LOOKUP) - 1] as (typeof lookUps)[number])[part];
}

function paramsFor(chain: readonly Point[], key: string): (string | number)[] {
  const params: (string | number)[] = [key];
  for (const { line, epoch } of chain) params.push(line, epoch);
  return params;
}

/** The nearest row of a key along a chain, which may be a tombstone. */
export function lookUp(
  tx: Reader,
  chain: readonly Point[],
  key: string,
  part: Part,
): Promise<RecordValue | undefined> {
  return chain.length > 0 && chain.length <= LINES_PER_LOOKUP
    ? tx.one(queryFor(chain, part), paramsFor(chain, key))
    : lookUpEach(tx, chain, [key], part).then(([found]) => found);
}

export async function lookUpEach(
  tx: Reader,
  chain: readonly Point[],
  keys: readonly string[],
  part: Part,
): Promise<(RecordValue | undefined)[]> {
  if (chain.length === 0 || keys.length === 0) return keys.map(() => undefined);
  const params = keys.map((key) => paramsFor(chain, key));
  const near = await tx.oneEach(queryFor(chain, part), params);
  if (chain.length <= LINES_PER_LOOKUP) return near;
  const missing = keys.filter((_, index) => !near[index]);
  const far = (await lookUpEach(tx, chain.slice(LINES_PER_LOOKUP), missing, part)).values();
  return near.map((found) => found ?? far.next().value);
}
