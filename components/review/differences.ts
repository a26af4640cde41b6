import { type Pages, usePages } from "@/components/api/queries";
import type { ApiRequest } from "@/components/api/request";
import { usePrimitive } from "@/components/primitive/context";
import type { RawJson } from "@/lib/core/json";
import type { Difference } from "@/lib/primitives/time-travel/schemas";

/** Both sides stay text, with every digit. Only a database's changes have `rows`. */
export type Change = Pick<Difference, "key" | "change"> &
  Record<"before" | "after", RawJson> & { rows?: RawJson };

/** Each is a snapshot's id, "live" or "base". */
export interface Sides {
  from: string;
  to: string;
}

export function useDiffRequest(sides: Sides, limit?: number): ApiRequest {
  return usePrimitive().request("/diff", {
    query: { ...sides, limit },
    exact: ["before", "after", "rows"],
  });
}

export function useChanges(sides: Sides, limit?: number): Pages<Change> {
  return usePages<Change>(useDiffRequest(sides, limit));
}

export function changesHref(id: string, { from, to }: Sides): string {
  return `/primitives/${id}/changes?from=${from}&to=${to}`;
}
