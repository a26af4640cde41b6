import { ApiError } from "@/lib/core/errors";
import type { WatchEvent } from "@/lib/primitives/time-travel/schemas";
import { selectAuditBounds, selectEntriesAfter } from "@/lib/store/queries/audit";
import type { AuditRow } from "@/lib/store/schema/workspace";
import type { Cell, Reader } from "@/lib/store/store";
import { splitTargets } from "@/lib/workspace/audit";

const ENTRIES_PER_READ = 32;

export const boundsCell: Cell<0, { first: number; last: number }> = {
  name: "audit bounds",
  load: async (tx) => (await tx.one(selectAuditBounds, undefined)) ?? { first: 0, last: 0 },
};

/** A primitive's next entries in the audit log. */
export interface News {
  rows: AuditRow[];
  /** The id up to which the log has now been read. */
  last: number;
  hasMore: boolean;
}

export async function readNews(tx: Reader, primitive: string, after: number): Promise<News> {
  const rows = await tx.all(selectEntriesAfter, { primitive, after, limit: ENTRIES_PER_READ });
  const hasMore = rows.length === ENTRIES_PER_READ;
  const last = hasMore ? (rows.at(-1) as AuditRow).id : (await tx.load(boundsCell, 0)).last;
  return { rows, last, hasMore };
}

export async function requireNoGap(tx: Reader, after: number): Promise<void> {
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

/** As server-sent events. It is empty if none of the entries concerns the prefix. */
export function eventsOf(rows: AuditRow[], prefix: string): Buffer {
  const events = rows.map((row) => {
    const event = eventOf(row, prefix);
    return event ? `id: ${row.id}\ndata: ${JSON.stringify(event)}\n\n` : "";
  });
  return Buffer.from(events.join(""));
}
