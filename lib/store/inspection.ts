import type { StoreOptions } from "./open-store";
import { inspectSqlite } from "./sqlite/inspect";
import type { Store } from "./store";

/** A way into a store that changes nothing, and works beside servers. It takes one read at a time. */
export interface Inspection extends Pick<Store, "read" | "lastIds" | "close"> {
  /** What the engine finds wrong with its own pages, indexes and constraints. */
  engineFaults(): Promise<string[]>;
}

export async function inspectStore({ dataDir, databaseUrl }: StoreOptions): Promise<Inspection> {
  if (!databaseUrl) return inspectSqlite(dataDir);
  const { inspectPostgres } = await import("./postgres/inspect");
  return inspectPostgres(databaseUrl);
}
