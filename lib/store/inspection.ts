import type { Store } from "./store";

/** A way into a store that changes nothing, and that works while servers are using it. */
export interface Inspection extends Pick<Store, "read" | "close"> {
  /** What the engine finds wrong with its own pages, indexes and constraints. */
  engineFaults(): Promise<string[]>;
}
