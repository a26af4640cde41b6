import type Database from "better-sqlite3";

/** One pass of a checkpoint. It gives the failure's code, if there is one. */
export function copyLog(database: Database.Database): string | undefined {
  try {
    database.pragma("wal_checkpoint(PASSIVE)");
    return undefined;
  } catch (error) {
    return (error as { code?: string }).code ?? String(error);
  }
}
