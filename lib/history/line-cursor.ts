import { compareKeys, type KeyRange, keyAfter } from "@/lib/core/key-order";
import { type RecordVersion, scans } from "@/lib/store/queries/records";
import type { Reader } from "@/lib/store/store";
import type { Point } from "./lines";
import { lookUp } from "./look-up";

const MIN_BATCH_ROWS = 16;
const MAX_BATCH_ROWS = 512;
const ROWS_PER_SKIP = 16_384;

/** Record keys start with an ASCII letter or sign. */
export const ALL_KEYS: KeyRange = { start: "", end: "\u0080" };

export interface ScanOptions extends KeyRange {
  reverse?: boolean;
  /** Without it, every `body` is null. */
  bodies?: boolean;
  /** About how many records the caller will take. */
  expect?: number;
}

/** Rows in key order, fetched in batches. */
export interface Cursor<Row extends { key: string }> {
  /** The rows fetched and not yet taken, the next one last. */
  readonly rows: Row[];
  readonly isExhausted: boolean;
  /** Does a bounded amount of work, which may find no rows. */
  fetch(): Promise<void>;
}

/** Each key's newest row in one line at an epoch, tombstones included. */
export class LineCursor implements Cursor<RecordVersion> {
  rows: RecordVersion[] = [];
  isExhausted = false;
  private readonly range: KeyRange;
  private readonly queries: typeof scans.forward;
  private limit: number;

  /** With `above`, keys whose rows are all at or under that epoch may be passed over. */
  constructor(
    private readonly tx: Reader,
    readonly point: Point,
    private readonly options: ScanOptions,
    private readonly above = -1,
  ) {
    this.range = { start: options.start, end: options.end };
    this.queries = options.reverse ? scans.reverse : scans.forward;
    this.limit = clampBatch((options.expect ?? 0) + 1);
  }

  async fetch(): Promise<void> {
    const { line, epoch } = this.point;
    const part = this.options.bodies ? "whole" : "meta";
    const fetched = await this.tx.all(this.queries[part], {
      line,
      ...this.range,
      limit: this.limit,
    });
    this.isExhausted = fetched.length < this.limit;

    const newest = new Map<string, RecordVersion | undefined>();
    for (const row of fetched) {
      const known = newest.get(row.key);
      const isNewer = row.epoch <= epoch && row.epoch > (known?.epoch ?? this.above);
      newest.set(row.key, isNewer ? row : known);
    }
    const last = fetched.at(-1);
    if (last && !this.isExhausted) {
      // The batch may have ended among this key's versions, which could be thousands.
      const found = await lookUp(this.tx, [this.point], last.key, part);
      newest.set(last.key, found && { ...last, ...found, isBodyLeftOut: false });
      this.moveTo(last.key, "past");
      this.limit = clampBatch(newest.size * 2);
    }
    this.rows = [...newest.values()].filter((row) => row !== undefined).reverse();
    if (this.rows.length <= 1 && newest.size > MAX_BATCH_ROWS / 2) await this.skipUnwanted();
  }

  /** Lets the database pass over a long run of rows from other epochs. */
  private async skipUnwanted(): Promise<void> {
    if (this.isExhausted) return;
    const params = { ...this.point, ...this.range, above: this.above, limit: ROWS_PER_SKIP };
    const next = await this.tx.one(this.queries.skip, params);
    const key = next?.wanted ?? next?.last;
    if (key) this.moveTo(key, "at");
  }

  private moveTo(key: string, where: "at" | "past"): void {
    if (this.options.reverse) this.range.end = where === "at" ? keyAfter(key) : key;
    else this.range.start = where === "at" ? key : keyAfter(key);
  }
}

function clampBatch(rows: number): number {
  return Math.min(Math.max(rows, MIN_BATCH_ROWS), MAX_BATCH_ROWS);
}

export function needsFetch(cursor: Cursor<{ key: string }>): boolean {
  return cursor.rows.length === 0 && !cursor.isExhausted;
}

/**
 * Takes the next key from every cursor that has it, and returns the first such cursor with its
 * row. No cursor may need a fetch.
 */
export function takeNext<Source extends Cursor<{ key: string }>>(
  cursors: readonly Source[],
  reverse = false,
): { cursor: Source; row: Source["rows"][number] } | undefined {
  let next: { cursor: Source; row: Source["rows"][number] } | undefined;
  for (const cursor of cursors) {
    const row = cursor.rows.at(-1);
    if (row && (!next || compareKeys(row.key, next.row.key) * (reverse ? -1 : 1) < 0)) {
      next = { cursor, row };
    }
  }
  for (const { rows } of cursors) if (next && rows.at(-1)?.key === next.row.key) rows.pop();
  return next;
}
