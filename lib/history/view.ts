import { Pace } from "@/lib/core/pace";
import type { Body, RecordValue } from "@/lib/store/queries/records";
import type { Reader } from "@/lib/store/store";
import { LineCursor, needsFetch, type ScanOptions, takeNext } from "./line-cursor";
import { loadAncestors, loadLine, type Point, publishedPoint } from "./lines";
import { lookUp, lookUpEach, type Part } from "./look-up";

export type { Body, Part, ScanOptions };

/** A short description that is cheap to read and to scan, and a body of any size. */
export interface Value {
  meta: string;
  body: Body;
}

export interface Entry extends Value {
  key: string;
}

/** Nothing, for a tombstone. */
export function liveValue(row: RecordValue | undefined): Value | undefined {
  return row?.meta === null ? undefined : (row as Value | undefined);
}

/** An ordered map, read through one transaction. */
export abstract class View {
  constructor(readonly tx: Reader) {}

  /** The points to search, nearest first. */
  abstract chain(): Promise<Point[]>;

  /** With "meta", the body is left unread and null. */
  async get(key: string, part: Part = "whole"): Promise<Value | undefined> {
    return liveValue(await lookUp(this.tx, await this.chain(), key, part));
  }

  async getEach(keys: readonly string[], part: Part = "whole"): Promise<(Value | undefined)[]> {
    return (await lookUpEach(this.tx, await this.chain(), keys, part)).map(liveValue);
  }

  /** The values of those keys that have one. */
  async getAll(keys: readonly string[], part: Part = "whole"): Promise<Entry[]> {
    const values = await this.getEach(keys, part);
    return values.flatMap((value, index) =>
      value ? { key: keys[index] as string, ...value } : [],
    );
  }

  async getMeta(key: string): Promise<string | undefined> {
    return (await this.get(key, "meta"))?.meta;
  }

  /** Live entries in key order. Writing to keys that it has already given is safe. */
  async *scan(options: ScanOptions): AsyncGenerator<Entry> {
    const cursors = (await this.chain()).map((point) => new LineCursor(this.tx, point, options));
    const pace = new Pace();
    for (;;) {
      for (const cursor of cursors) {
        while (needsFetch(cursor)) {
          await pace.breathe();
          await cursor.fetch();
        }
      }
      const next = takeNext(cursors, options.reverse);
      if (!next) return;
      const { cursor, row } = next;
      if (row.meta === null) continue;
      if (row.isBodyLeftOut) {
        await pace.breathe();
        row.body = (await lookUp(this.tx, [cursor.point], row.key, "whole"))?.body ?? null;
      }
      yield row as Entry;
    }
  }
}

class FixedView extends View {
  constructor(
    tx: Reader,
    private readonly point: Point,
  ) {
    super(tx);
  }

  async chain(): Promise<Point[]> {
    return [this.point, ...(await loadAncestors(this.tx, this.point.line))];
  }
}

/** The map at a point that a pin or a child holds. */
export function viewAt(tx: Reader, point: Point): View {
  return new FixedView(tx, point);
}

/** The map as readers of a head see it now. */
export async function viewOfHead(tx: Reader, head: number): Promise<View> {
  return new FixedView(tx, publishedPoint(await loadLine(tx, head)));
}
