import { randomBytes } from "node:crypto";
import { rmSync, statfsSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type Database from "better-sqlite3";
import { MIB } from "@/lib/core/limits";

const RESERVE_BYTES = 4 * MIB;
const MIN_MARGIN_BYTES = 2 * MIB;
const MAX_MARGIN_BYTES = 64 * MIB;
const MEASURE_EVERY_MS = 20;
/** A new page takes room twice, in the log and then in the database. */
const USABLE_PART = 0.4;

function sizeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}

/** The free bytes, and how many of them are kept for deletes: a hundredth of a small disk. */
function measureDisk(file: string): { free: number; margin: number } {
  const { blocks, bavail, bsize } = statfsSync(dirname(file));
  const margin = Math.min(Math.max((blocks * bsize) / 100, MIN_MARGIN_BYTES), MAX_MARGIN_BYTES);
  // Some network file systems report no size at all.
  return { free: blocks === 0 ? Number.MAX_SAFE_INTEGER : bavail * bsize, margin };
}

/** Call it before the database is opened, which takes a little room too. */
export function spendReserveIfShort(file: string): void {
  const { free, margin } = measureDisk(file);
  if (free < margin / 2) rmSync(`${file}-reserve`, { force: true });
}

/**
 * Keeps room for deletes, which must write before they free anything. The disk counts as full
 * while a margin is still free, and a reserve file is given up if something else takes that too.
 */
export class DiskRoom {
  /** What a checkpoint will add to the database file. */
  private pendingBytes = 0;
  private wasFull = false;
  private isLogInTheWay = false;
  private measuredAt = Number.NEGATIVE_INFINITY;
  private readonly pageBytes: number;
  private readonly reserve: string;

  constructor(private readonly database: Database.Database) {
    this.pageBytes = database.pragma("page_size", { simple: true }) as number;
    this.reserve = `${database.name}-reserve`;
  }

  get isFull(): boolean {
    if (this.wasFull || this.measuredAt < 0) this.measure();
    return this.wasFull;
  }

  /** Whether the reserve would be too small for a checkpoint, should the disk fill up now. */
  get isCheckpointDue(): boolean {
    return !this.wasFull && this.pendingBytes > RESERVE_BYTES / 4;
  }

  /** Call it before each commit. True means that the log should be emptied first. */
  needsLogEmptied(): boolean {
    if (this.wasFull || performance.now() - this.measuredAt > MEASURE_EVERY_MS) this.measure();
    return this.isLogInTheWay;
  }

  /** After a failed commit, or once the log has been emptied. */
  forget(): void {
    this.measuredAt = Number.NEGATIVE_INFINITY;
  }

  keepReserve(): void {
    this.measure();
    if (this.wasFull || sizeOf(this.reserve) === RESERVE_BYTES) return;
    // Random, since a file system may compress.
    writeFileSync(this.reserve, randomBytes(RESERVE_BYTES));
  }

  private measure(): void {
    const { database, pageBytes } = this;
    const pages = database.pragma("page_count", { simple: true }) as number;
    this.pendingBytes = Math.max(0, pages * pageBytes - sizeOf(database.name));
    let { free, margin } = measureDisk(database.name);
    let reserved = sizeOf(this.reserve);
    if (reserved > 0 && free - this.pendingBytes < margin / 2) {
      rmSync(this.reserve);
      [free, reserved] = [free + reserved, 0];
    }
    const room = free - this.pendingBytes;
    // A checkpoint that does not fit would use up what is free, and give nothing back.
    const logBytes = room < 0 ? 0 : sizeOf(`${database.name}-wal`);
    const spare = room - margin - (RESERVE_BYTES - reserved);
    this.wasFull = spare + logBytes < 0;
    this.isLogInTheWay = logBytes > margin / 4 && spare < logBytes;
    // So no commit can be too large for its own checkpoint.
    const newPages = Math.floor((USABLE_PART * (room < 0 ? free : room)) / pageBytes);
    database.pragma(`max_page_count = ${Math.min(pages + newPages, 2 ** 32 - 2)}`);
    this.measuredAt = performance.now();
  }
}
