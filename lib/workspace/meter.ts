import { HOUR_MS } from "@/lib/core/limits";
import { updateLastUse } from "@/lib/store/queries/api-keys";
import { addUsage } from "@/lib/store/queries/usage";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { UsageRow } from "@/lib/store/schema/workspace";
import { type App, defineService } from "./app";

export function startOfHour(time: number): number {
  return time - (time % HOUR_MS);
}

/** In place of a primitive's id and a group's name, in the rows that count the whole workspace. */
export const WHOLE_WORKSPACE = "";

const ROWS_PER_WRITE = 500;

function withWorkspaceRows(rows: UsageRow[]): UsageRow[] {
  const sums = new Map<number, UsageRow>();
  for (const { hour, operations, errors } of rows) {
    const sum = sums.get(hour);
    sums.set(hour, {
      hour,
      primitive: WHOLE_WORKSPACE,
      group_name: WHOLE_WORKSPACE,
      operations: operations + (sum?.operations ?? 0),
      errors: errors + (sum?.errors ?? 0),
    });
  }
  return [...rows, ...sums.values()];
}

/** Counts calls in memory, so that a read needs no write. A crash loses a few seconds of counts. */
class Meter {
  private usage = new Map<number, Map<string, UsageRow>>();
  private lastUses = new Map<string, number>();
  private saving = Promise.resolve();

  constructor(private readonly app: App) {}

  countKeyUse(id: string, now: number): void {
    this.lastUses.set(id, now);
  }

  countOperation({ id, group_name }: PrimitiveRow, failed: boolean): void {
    const hour = startOfHour(this.app.now());
    this.add({ hour, primitive: id, group_name, operations: 1, errors: failed ? 1 : 0 });
  }

  /** Never fails: counts that cannot be written, as on a full disk, wait for the next try. */
  save(): Promise<void> {
    this.saving = this.saving.then(() => this.write());
    return this.saving;
  }

  close(): Promise<void> {
    return this.save();
  }

  private add(counts: UsageRow): void {
    const rows = this.usage.get(counts.hour) ?? new Map<string, UsageRow>();
    const row = rows.get(counts.primitive);
    if (row) {
      row.operations += counts.operations;
      row.errors += counts.errors;
    } else {
      this.usage.set(counts.hour, rows.set(counts.primitive, counts));
    }
  }

  private async write(): Promise<void> {
    const rows = [...this.usage.values()].flatMap((hour) => [...hour.values()]);
    const uses = Array.from(this.lastUses, ([id, at]) => ({ id, at }));
    this.usage = new Map();
    this.lastUses = new Map();
    try {
      while (rows.length > 0 || uses.length > 0) {
        await this.app.store.write(async (tx) => {
          await tx.runEach(addUsage, withWorkspaceRows(rows.slice(-ROWS_PER_WRITE)));
          await tx.runEach(updateLastUse, uses.slice(-ROWS_PER_WRITE));
        });
        rows.splice(-ROWS_PER_WRITE);
        uses.splice(-ROWS_PER_WRITE);
      }
    } catch (error) {
      for (const row of rows) this.add(row);
      for (const { id, at } of uses) if (!this.lastUses.has(id)) this.lastUses.set(id, at);
      this.app.log.warn({ err: error }, "could not save usage");
    }
  }
}

export const meter = defineService("meter", (app) => new Meter(app));
