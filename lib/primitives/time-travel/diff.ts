import { keyAfter } from "@/lib/core/key-order";
import { Pace } from "@/lib/core/pace";
import { encodeCursor, type Page, takePage } from "@/lib/core/pages";
import { freeze } from "@/lib/history/heads";
import { loadLine, type Point, publishedPoint } from "@/lib/history/lines";
import { type View, viewAt } from "@/lib/history/view";
import type { Item } from "@/lib/primitives/items";
import { loadPrimitive, type PrimitiveContext } from "@/lib/primitives/rows";
import { pinOfRef } from "@/lib/primitives/snapshots";
import { typeNamed } from "@/lib/primitives/type-definition";
import type { Reader, Writer } from "@/lib/store/store";
import { isSameItem, MAX_KEYS_PER_FETCH, readVersions, touchedItems } from "./compare";
import { whereForkBegan } from "./fork-bases";
import type { Difference, ReadDiff } from "./schemas";

/** The point that `from` or `to` names. The live one holds only within this transaction. */
async function pointOfSide(tx: Reader, primitive: string, side: string): Promise<Point> {
  if (side === "base") return whereForkBegan(tx, primitive);
  if (side !== "live") return pinOfRef(tx, primitive, side);
  return publishedPoint(await loadLine(tx, (await loadPrimitive(tx, primitive)).line));
}

/** The same point, such that it can be pinned. */
export async function frozenPointOfSide(
  tx: Writer,
  primitive: string,
  side: string,
): Promise<Point> {
  if (side !== "live") return pointOfSide(tx, primitive, side);
  return freeze(tx, (await loadPrimitive(tx, primitive)).line);
}

export function differenceOf<T>(
  key: string,
  before: T | undefined,
  after: T | undefined,
): Difference<T> {
  const change = before === undefined ? "added" : after === undefined ? "removed" : "changed";
  return { key, change, before: before ?? null, after: after ?? null };
}

export interface Differences<T> {
  /** In key order, from `start` on. `expect` is how many the caller will take. */
  find(
    from: View,
    to: View,
    range: { prefix?: string; start?: string },
    now: number,
    expect: number,
  ): AsyncIterable<Difference<T>>;
  bytesOf(found: T): number;
  describe(found: T): unknown;
}

/** One page of a diff that a single read can work out. */
export function diffInOneRead<T>(
  { app, primitive }: PrimitiveContext,
  { from, to, prefix, cursor, limit }: ReadDiff,
  { find, bytesOf, describe }: Differences<T>,
): Promise<Page<Difference>> {
  return app.store.read(async (tx) => {
    const before = viewAt(tx, await pointOfSide(tx, primitive.id, from));
    const after = viewAt(tx, await pointOfSide(tx, primitive.id, to));
    const range = { prefix, start: cursor && keyAfter(cursor) };
    const { data, next_cursor } = await takePage(find(before, after, range, app.now(), limit + 1), {
      limit,
      cursorOf: ({ key }) => encodeCursor(key),
      bytesOf: ({ before, after }) => (before ? bytesOf(before) : 0) + (after ? bytesOf(after) : 0),
    });
    const shown = data.map(({ before, after, ...change }) => ({
      ...change,
      before: before && describe(before),
      after: after && describe(after),
    }));
    return { data: shown, next_cursor };
  });
}

/** The diff of a type whose data is items, each shown by `describe`. */
export function diffOfItems<Attrs>(
  describe: (item: Item<Attrs>) => unknown,
): (ctx: PrimitiveContext, query: ReadDiff) => Promise<Page<Difference>> {
  const differences: Differences<Item<Attrs>> = {
    async *find(from, to, { prefix, start }, now, expect) {
      for (const pace = new Pace(); ; expect = Math.min(expect * 4, MAX_KEYS_PER_FETCH)) {
        const keys = await touchedItems(from, to, { prefix, start }, expect);
        for (let done = 0; done < keys.length; await pace.breathe()) {
          const step = await readVersions<Attrs>([from, to], keys, done, now);
          for (const [key, before, after] of step) {
            if (!isSameItem(before, after)) yield differenceOf(key, before, after);
          }
          done += step.length;
        }
        if (keys.length < expect) return;
        start = keyAfter(keys.at(-1) as string);
      }
    },
    bytesOf: (item) => item.body?.length ?? 0,
    describe,
  };
  return (ctx, query) => diffInOneRead(ctx, query, differences);
}

export async function readDiff(ctx: PrimitiveContext, query: ReadDiff): Promise<unknown> {
  return typeNamed(ctx.app, ctx.primitive.type).diff?.(ctx, query);
}
