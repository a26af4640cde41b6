import { RawJson } from "@/lib/core/json";
import { SQL_DIFF_TIMEOUT_MS } from "@/lib/core/limits";
import type { Point } from "@/lib/history/lines";
import type { Pin } from "@/lib/history/pins";
import { leasePoint, whilePinned } from "@/lib/primitives/pinned";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { frozenPointOfSide } from "@/lib/primitives/time-travel/diff";
import type { ReadDiff } from "@/lib/primitives/time-travel/schemas";
import type { ReadPinned } from "@/lib/primitives/type-definition";
import type { Writer } from "@/lib/store/store";
import { writeAs } from "@/lib/workspace/callers";
import { cacheKey, fileCache } from "./cache";
import type { Comparison } from "./engine/protocol";
import { readRoot } from "./pages";
import { runJob } from "./pool";

type Selection = Pick<Comparison, "prefix" | "cursor" | "limit" | "namesOnly">;

const NO_DIFFERENCES = '{"data":[],"next_cursor":null}';

/** Each side keeps a file of its own, so that the next diff fetches only the pages that differ. */
async function withFile<T>(
  { app, primitive }: PrimitiveContext,
  side: "from" | "to",
  read: ReadPinned,
  work: (path: string) => Promise<T>,
): Promise<T> {
  const cache = fileCache(app);
  const key = cacheKey(primitive.id) + side;
  const replica = await cache.take(key, read);
  try {
    const result = await work(replica.path);
    cache.putBack(key, replica);
    return result;
  } catch (error) {
    cache.discard(replica);
    throw error;
  }
}

export async function leaseBoth(
  tx: Writer,
  { app }: PrimitiveContext,
  from: Point,
  to: Point,
): Promise<[Pin, Pin]> {
  return [await leasePoint(tx, app, from), await leasePoint(tx, app, to)];
}

/** A page of the differences between two leased points, as JSON. It ends their leases. */
export function compareLeased(
  ctx: PrimitiveContext,
  [from, to]: [Pin, Pin],
  selection: Selection,
): Promise<string> {
  const { app, primitive } = ctx;
  async function compare(readFrom: ReadPinned, readTo: ReadPinned): Promise<string> {
    if ((await readFrom(readRoot)).token === (await readTo(readRoot)).token) return NO_DIFFERENCES;
    return withFile(ctx, "from", readFrom, (earlierFile) =>
      withFile(ctx, "to", readTo, async (file) => {
        const job = { kind: "compare", file, earlierFile, timeoutMs: SQL_DIFF_TIMEOUT_MS } as const;
        return (await runJob(app, primitive, { ...job, ...selection })).json;
      }),
    );
  }
  return whilePinned(app, from, (readFrom) =>
    whilePinned(app, to, (readTo) => compare(readFrom, readTo)),
  );
}

export async function diffDatabase(
  ctx: PrimitiveContext,
  { from, to, ...selection }: ReadDiff,
): Promise<RawJson> {
  const { id } = ctx.primitive;
  const leases = await writeAs(ctx, async (tx) =>
    leaseBoth(tx, ctx, await frozenPointOfSide(tx, id, from), await frozenPointOfSide(tx, id, to)),
  );
  return new RawJson(await compareLeased(ctx, leases, selection));
}
