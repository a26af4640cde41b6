import { closeSync, openSync, readSync, statSync } from "node:fs";
import type { Connection } from "./connection";
import type { Change, Shape } from "./protocol";
import { countTables } from "./tables";

// https://www.sqlite.org/fileformat2.html#the_write_ahead_log
const WAL_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

const tableCounts = new WeakMap<
  Connection,
  { schemaVersion: bigint; counts: ReturnType<typeof countTables> }
>();

/** Moves the write-ahead log into the file, and says which pages that changed. */
export function checkpoint(connection: Connection, beforeWrite: () => void): Change | undefined {
  // Only the log can tell whether anything was written: even a SELECT may, through FTS4.
  if (!statSync(`${connection.db.name}-wal`, { throwIfNoEntry: false })?.size) return undefined;
  beforeWrite();
  // SQLite's count ends at the last commit. A rollback leaves valid-looking frames beyond it.
  const frames = runCheckpoint(connection, "PASSIVE");
  const shape = frames > 0 ? shapeOf(connection) : undefined;
  const change = shape && { shape, pages: loggedPages(connection.db.name, frames, shape) };
  runCheckpoint(connection, "TRUNCATE");
  return change;
}

export function shapeOf(connection: Connection): Shape {
  const [schemaVersion] = connection.row<[bigint]>("PRAGMA schema_version");
  let counted = tableCounts.get(connection);
  if (counted?.schemaVersion !== schemaVersion) {
    counted = { schemaVersion, counts: countTables(connection) };
    tableCounts.set(connection, counted);
  }
  return {
    pageSize: Number(connection.row("PRAGMA page_size")[0]),
    pageCount: Number(connection.row("PRAGMA page_count")[0]),
    freePages: Number(connection.row("PRAGMA freelist_count")[0]),
    ...counted.counts,
  };
}

function runCheckpoint(connection: Connection, mode: "PASSIVE" | "TRUNCATE"): number {
  const [busy, frames] = connection.row<[bigint, bigint]>(`PRAGMA main.wal_checkpoint(${mode})`);
  if (busy) throw new Error("the cache file is in use by another process");
  return Number(frames);
}

function loggedPages(file: string, frames: number, { pageSize, pageCount }: Shape): number[] {
  const pages = new Set<number>();
  const field = Buffer.alloc(4);
  const log = openSync(`${file}-wal`, "r");
  try {
    for (let frame = 0; frame < frames; frame++) {
      readSync(log, field, 0, 4, WAL_HEADER_BYTES + frame * (FRAME_HEADER_BYTES + pageSize));
      pages.add(field.readUInt32BE());
    }
  } finally {
    closeSync(log);
  }
  return [...pages].filter((page) => page <= pageCount).sort((a, b) => a - b);
}
