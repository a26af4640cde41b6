import { useState } from "react";

const NONE: ReadonlySet<string> = new Set();

export interface Ticks<T> {
  keys: ReadonlySet<string>;
  onChange: (keys: ReadonlySet<string>) => void;
  clear: () => void;
  /** Only those that are still in the list, so that a bulk action takes nothing out of sight. */
  items: T[];
}

/** The rows of a list that are ticked for a bulk action. */
export function useTicks<T>(listed: T[], keyOf: (item: T) => string): Ticks<T> {
  const [keys, onChange] = useState(NONE);
  return {
    keys,
    onChange,
    clear: () => onChange(NONE),
    items: listed.filter((item) => keys.has(keyOf(item))),
  };
}
