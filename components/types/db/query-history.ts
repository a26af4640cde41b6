import { create } from "zustand";
import { persist } from "zustand/middleware";

const KEPT_QUERIES = 50;
/** Longer scripts would soon fill the browser's storage. */
const KEPT_CHARS = 10_000;

export interface PastQuery {
  sql: string;
  at: number;
}

/** By API key and database, newest first. */
const useHistories = create<Record<string, PastQuery[]>>()(
  persist(() => ({}), { name: "sql-history" }),
);
const NONE: PastQuery[] = [];

export interface QueryHistory {
  queries: PastQuery[];
  add: (sql: string) => void;
  clear: () => void;
}

export function useQueryHistory(id: string): QueryHistory {
  const queries = useHistories((all) => all[id] ?? NONE);
  return {
    queries,
    add(sql) {
      if (sql.length > KEPT_CHARS) return;
      const others = queries.filter((query) => query.sql !== sql);
      useHistories.setState({ [id]: [{ sql, at: Date.now() }, ...others].slice(0, KEPT_QUERIES) });
    },
    clear: () => useHistories.setState({ [id]: [] }),
  };
}
