/** What the request thread and the index worker say to each other. */

/** A memory as the index takes it. */
export interface IndexEntry {
  id: string;
  /** Differs whenever anything else in the entry does. */
  stamp: string;
  text: string;
  thread: string | null;
  occurredAt: number;
  expiresAt: number | null;
  facets: string[];
  vector: Float32Array | null;
}

/** The stamps of all live memories with an id from `start` up to, but not including, `end`. */
export interface Listing {
  start: string;
  end: string;
  stamps: Map<string, string>;
}

/** A memory passes if it has every facet and occurred within the range, ends included. */
export interface Conditions {
  facets: string[];
  since: number;
  until: number;
}

export interface Search {
  query?: string;
  vector?: Float32Array;
  conditions: Conditions;
  limit: number;
  now: number;
}

export interface Hit {
  id: string;
  score: number;
}

export interface Found {
  hits: Hit[];
  mode: "words" | "vectors" | "hybrid" | "recent";
  withoutVector: number;
}

/** A scored memory, by its number in the index. */
export interface Ranked {
  doc: number;
  score: number;
}
