import { closeSync, openSync, readSync, statSync } from "node:fs";
import { KIB } from "@/lib/core/limits";
import type { Connection } from "./connection";
import type { Change, Shape } from "./protocol";
import { countTables } from "./tables";

// https://www.sqlite.org/fileformat2.html#the_write_ahead_log
const WAL_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
/** Up to this size the next write reuses the log: emptying it costs several times a small write. */
const KEPT_LOG_BYTES = 256 * KIB;

const tableCounts = new WeakMap<
  Connection,
  { schemaVersion: bigint; counts: ReturnType<typeof countTables> }
>();

/** Moves the write-ahead log into the file, and says which pages that changed. */
export function checkpoint(connection: Connection, beforeWrite: () => void): Change | undefined {
  // Only the log can tell whether anything was written: even a SELECT may, through FTS4.
  const logBytes = statSync(`${connection.db.name}-wal`, { throwIfNoEntry: false })?.size;
  if (!logBytes) return undefined;
  // SQLite's count ends at the last commit. A rollback leaves valid-looking frames beyond it.
  const { frames, moved } = runCheckpoint(connection, "NOOP");
  const isLong = logBytes > KEPT_LOG_BYTES;
  if (frames === moved && !isLong) return undefined;
  beforeWrite();
  const shape = frames > moved ? shapeOf(connection) : undefined;
  const change = shape && { shape, pages: loggedPages(connection.db.name, frames, shape) };
  runCheckpoint(connection, isLong ? "TRUNCATE" : "RESTART");
  return change;
}

/** A process that was ended while idle leaves a log that is in the file, but looks new. */
export function settleLog(connection: Connection): Connection {
  runCheckpoint(connection, "RESTART");
  return connection;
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

function runCheckpoint(
  connection: Connection,
  mode: "NOOP" | "RESTART" | "TRUNCATE",
): { frames: number; moved: number } {
  const [busy, frames, moved] = connection.row<bigint[]>(`PRAGMA main.wal_checkpoint(${mode})`);
  if (busy) throw new Error("the cache file is in use by another process");
  return { frames: Number(frames), moved: Number(moved) };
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
