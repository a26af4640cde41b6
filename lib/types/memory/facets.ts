// A filter is a set of facets that a memory must have. The index and `forget` both go by them.
import type { RawJson } from "@/lib/core/raw-json";
import type { Conditions } from "./search/protocol";

export interface Faceted {
  tags?: string[] | null;
  thread?: string | null;
  metadata?: RawJson | null;
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Turns each number into a string, which `JSON.parse` cannot round. 1.0 and 1 become the same. */
function withExactNumbers(json: string): string {
  return json.replace(STRING_OR_NUMBER, (token) => {
    if (token[0] === '"') return `"s${token.slice(1)}`;
    const isExactAsDouble = token.length <= 15 && !/e/i.test(token);
    return `"n${isExactAsDouble ? Number(token) : token}"`;
  });
}

function withSortedKeys(_: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Sorted and distinct. The order of tags and of object keys makes no difference. */
export function facetsOf({ tags, thread, metadata }: Faceted): string[] {
  const fields = metadata ? Object.entries(JSON.parse(withExactNumbers(metadata.text))) : [];
  const facets = new Set([
    ...(tags ?? []).map((tag) => `tag ${tag}`),
    ...(typeof thread === "string" ? [`thread ${thread}`] : []),
    ...fields.map((field) => `field ${JSON.stringify(field, withSortedKeys)}`),
  ]);
  return [...facets].sort();
}

export function conditionsOf(
  filter: Faceted & { since?: number | null; until?: number | null } = {},
): Conditions {
  return {
    facets: facetsOf(filter),
    since: filter.since ?? -Infinity,
    until: filter.until ?? Infinity,
  };
}

export function isUnconditional({ facets, since, until }: Conditions): boolean {
  return facets.length === 0 && since === -Infinity && until === Infinity;
}

export function isWithin(time: number, { since, until }: Conditions): boolean {
  return time >= since && time <= until;
}

export function meets(memory: Faceted & { occurred_at: number }, conditions: Conditions): boolean {
  if (!isWithin(memory.occurred_at, conditions)) return false;
  if (conditions.facets.length === 0) return true;
  const facets = new Set(facetsOf(memory));
  return conditions.facets.every((facet) => facets.has(facet));
}
