import { ApiError } from "@/lib/core/errors";
import { Pace } from "@/lib/core/pace";
import { type Page, takePage } from "@/lib/core/pages";
import {
  deleteOldAuditEntries,
  insertAuditEntry,
  selectAuditEntries,
  selectAuditWindow,
  selectOldAuditEntry,
} from "@/lib/store/queries/audit";
import { primitiveCell } from "@/lib/store/queries/primitives";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { AuditRow } from "@/lib/store/schema/workspace";
import type { Reader, Writer } from "@/lib/store/store";
import type { App } from "./app";
import type { Context } from "./callers";
import { loadWorkspace } from "./plans";
import type { AuditEntry, ListAudit } from "./schemas";

/** A filter is tried on this many entries at a time, so that a rare match never stalls others. */
const WINDOW_ENTRIES = 4000;
const ENTRIES_PER_FETCH = 101;

export interface Change {
  /** Keys, paths or names; never values. */
  targets?: readonly string[];
  /** Every key with this prefix may have changed. */
  covers?: string;
  /** Default 200. */
  status?: number;
}

export interface AuditEvent extends Change {
  group?: string | null;
  primitive?: PrimitiveRow;
  changesData?: boolean;
}

function joinTargets(targets: readonly string[]): string {
  return targets.length === 0 ? "" : `\n${targets.join("\n")}\n`;
}

export function splitTargets(joined: string): string[] {
  return joined.split("\n").slice(1, -1);
}

/** Call it in the write that makes the change, so that both commit or neither does. */
export async function recordAudit(tx: Writer, ctx: Context, event: AuditEvent): Promise<void> {
  tx.defer(insertAuditEntry, {
    at: ctx.app.now(),
    actor_id: ctx.caller.id,
    actor_name: ctx.caller.name,
    group_name: event.primitive?.group_name ?? event.group ?? null,
    primitive: event.primitive?.id ?? null,
    primitive_name: event.primitive?.name ?? null,
    action: ctx.action,
    targets: joinTargets(event.targets ?? []),
    covers: event.covers ?? null,
    status: event.status ?? 200,
    changes_data: event.changesData ? 1 : 0,
  });
}

/** Records a 403. The caller is refused all the same if the entry cannot be written. */
export async function recordRefusal(ctx: Context, error: unknown, primitiveId = ""): Promise<void> {
  if (!(error instanceof ApiError) || error.status !== 403) return;
  const { store, log } = ctx.app;
  const { targets } = error;
  await store
    .write(async (tx) => {
      const primitive = await tx.load(primitiveCell, primitiveId);
      await recordAudit(tx, ctx, { group: ctx.caller.group, primitive, targets, status: 403 });
    })
    .catch((cause) => log.error({ err: cause }, "could not record a refusal"));
}

export function describeAuditEntry(row: AuditRow): AuditEntry {
  return {
    id: String(row.id),
    at: row.at,
    actor: { id: row.actor_id, name: row.actor_name },
    group: row.group_name,
    primitive: row.primitive,
    primitive_name: row.primitive_name,
    action: row.action,
    targets: splitTargets(row.targets),
    status: row.status,
  };
}

async function oldestKept(tx: Reader, app: App): Promise<number> {
  return app.now() - (await loadWorkspace(tx)).audit_retention_ms;
}

async function* matchingEntries(
  tx: Reader,
  { cursor, limit: _, ...filters }: ListAudit & { since: number; primitive?: string },
): AsyncGenerator<AuditEntry> {
  const { primitive, target, since } = filters;
  const storedTarget = target === undefined ? undefined : joinTargets([target]);
  const pace = new Pace();
  for (let before = Number(cursor ?? Number.MAX_SAFE_INTEGER); ; await pace.breathe()) {
    const [window] = await selectAuditWindow(tx, { primitive, before, rows: WINDOW_ENTRIES });
    if (!window?.low || window.latest < since) return;
    const search = { ...filters, storedTarget, before, low: window.low, limit: ENTRIES_PER_FETCH };
    const rows = await selectAuditEntries(tx, search);
    yield* rows.map(describeAuditEntry);
    before = rows[ENTRIES_PER_FETCH - 1]?.id ?? window.low;
  }
}

export function listAudit(
  { app }: Context,
  filters: ListAudit,
  primitive?: string,
): Promise<Page<AuditEntry>> {
  return app.store.read(async (tx) => {
    const since = Math.max(filters.since ?? 0, await oldestKept(tx, app));
    return takePage(matchingEntries(tx, { ...filters, since, primitive }), {
      limit: filters.limit,
      cursorOf: ({ id }) => id,
      bytesOf: ({ targets }) => targets.reduce((sum, target) => sum + target.length, 0),
    });
  });
}

export async function* pruneAudit(app: App): AsyncGenerator<void> {
  const cutoff = await app.store.read((tx) => oldestKept(tx, app));
  while (await app.store.read((tx) => tx.one(selectOldAuditEntry, { cutoff }))) {
    await app.store.write((tx) => tx.run(deleteOldAuditEntries, { cutoff }));
    yield;
  }
}
