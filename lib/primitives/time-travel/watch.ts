// A watch follows the audit log, whose entries commit with the changes that they record. So it
// misses nothing, resumes after a restart, and keeps only an id for a reader that falls behind.
import { ApiError } from "@/lib/core/errors";
import { SECOND_MS } from "@/lib/core/limits";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { typeNamed } from "@/lib/primitives/type-definition";
import { Waiter } from "@/lib/primitives/waiter";
import { selectAuditBounds, selectEntriesAfter } from "@/lib/store/queries/audit";
import type { AuditRow } from "@/lib/store/schema/workspace";
import type { Cell, Reader } from "@/lib/store/store";
import { splitTargets } from "@/lib/workspace/audit";
import type { WatchEvent } from "./schemas";

const ENTRIES_PER_READ = 32;
const HEARTBEAT_MS = 15 * SECOND_MS;

/** With no data, it only says that nothing up to `id` is left to tell. */
export interface WatchMessage {
  id: number;
  /** A `WatchEvent` as JSON. */
  data?: string;
}

const boundsCell: Cell<0, { first: number; last: number }> = {
  name: "audit bounds",
  load: async (tx) => (await tx.one(selectAuditBounds, undefined)) ?? { first: 0, last: 0 },
};

interface News {
  messages: WatchMessage[];
  /** The id up to which the log has now been read. */
  last: number;
  hasMore: boolean;
}

type Question = [primitive: string, prefix: string, after: number];

/** Watchers that are up to date all ask the same question, so they share the answer. */
const newsCell: Cell<string, News> = {
  name: "news",
  load: (tx, key) => readNews(tx, JSON.parse(key)),
};

async function readNews(tx: Reader, [primitive, prefix, after]: Question): Promise<News> {
  const rows = await tx.all(selectEntriesAfter, { primitive, after, limit: ENTRIES_PER_READ });
  const messages = rows.flatMap((row) => {
    const event = eventOf(row, prefix);
    return event ? { id: row.id, data: JSON.stringify(event) } : [];
  });
  const hasMore = rows.length === ENTRIES_PER_READ;
  const last = hasMore ? (rows.at(-1) as AuditRow).id : (await tx.load(boundsCell, 0)).last;
  return { messages, last, hasMore };
}

async function requireNoGap(tx: Reader, after: number): Promise<void> {
  const { first, last } = await tx.load(boundsCell, 0);
  if (after >= first - 1 && after <= last) return;
  const problem =
    after > last
      ? "is not one that this server sent"
      : "is too old: the events after it are no longer kept";
  throw new ApiError(
    "conflict",
    `the event id ${after} ${problem}. Read the data again, then watch without an id`,
  );
}

function eventOf(row: AuditRow, prefix: string): WatchEvent | undefined {
  if (!row.changes_data) return undefined;
  const { action, at, covers } = row;
  const targets = splitTargets(row.targets);
  if (covers !== null) {
    const overlaps = covers.startsWith(prefix) || prefix.startsWith(covers);
    return overlaps ? { action, targets, prefix: covers, at } : undefined;
  }
  const matching = targets.filter((target) => target.startsWith(prefix));
  return matching.length > 0 || prefix === "" ? { action, targets: matching, at } : undefined;
}

async function* follow(
  ctx: PrimitiveContext,
  prefix: string,
  start: number,
  callerLeft: AbortSignal,
): AsyncGenerator<WatchMessage[]> {
  const { app, primitive } = ctx;
  const waiter = new Waiter(ctx, typeNamed(app, primitive.type).listTools, callerLeft);
  try {
    waiter.followData();
    yield [{ id: start }];
    let after = start;
    let heartbeatAt = app.now() + HEARTBEAT_MS;
    for (let isBehind = true; ; ) {
      // What the log drops while a watcher sleeps was not for it, or it would have been woken.
      const mayHaveGap = isBehind || !waiter.isUpToDate;
      if (!(await waiter.wait(isBehind ? 0 : heartbeatAt))) return;
      const question: Question = [primitive.id, prefix, after];
      const { messages, last, hasMore } = await app.store.read(async (tx): Promise<News> => {
        if (mayHaveGap) await requireNoGap(tx, after);
        // A backlog is not shared, since a cell would keep all of it in memory.
        return isBehind ? readNews(tx, question) : tx.load(newsCell, JSON.stringify(question));
      });
      [after, isBehind] = [last, hasMore];
      if (messages.length === 0 && app.now() < heartbeatAt) continue;
      heartbeatAt = app.now() + HEARTBEAT_MS;
      yield messages.length > 0 ? messages : [{ id: after }];
    }
  } finally {
    waiter.close();
  }
}

/** Fails at once if the watch cannot start from that id. Without one, it starts from now. */
export async function watch(
  ctx: PrimitiveContext,
  { prefix = "", after }: { prefix?: string; after?: string },
  callerLeft: AbortSignal,
): Promise<AsyncGenerator<WatchMessage[]>> {
  if (after && !/^\d{1,15}$/.test(after)) {
    throw new ApiError("invalid_request", "Last-Event-ID: must be the id of an earlier event");
  }
  const start = await ctx.app.store.read(async (tx) => {
    if (!after) return (await tx.load(boundsCell, 0)).last;
    await requireNoGap(tx, Number(after));
    return Number(after);
  });
  return follow(ctx, prefix, start, callerLeft);
}
