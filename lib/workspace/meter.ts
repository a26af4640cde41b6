import { HOUR_MS } from "@/lib/core/limits";
import { updateLastUse } from "@/lib/store/queries/api-keys";
import { addUsage } from "@/lib/store/queries/usage";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { UsageRow } from "@/lib/store/schema/workspace";
import { type App, defineService } from "./app";

export function startOfHour(time: number): number {
  return time - (time % HOUR_MS);
}

/** Counts calls in memory, so that a read needs no write. A crash loses a few seconds of counts. */
class Meter {
  private usage = new Map<number, Map<string, UsageRow>>();
  private lastUses = new Map<string, number>();
  private saving = Promise.resolve();

  constructor(private readonly app: App) {}

  countKeyUse(id: string): void {
    this.lastUses.set(id, this.app.now());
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
    const { lastUses } = this;
    const rows = [...this.usage.values()].flatMap((hour) => [...hour.values()]);
    if (rows.length === 0 && lastUses.size === 0) return;
    this.usage = new Map();
    this.lastUses = new Map();
    try {
      await this.app.store.write(async (tx) => {
        for (const row of rows) await tx.run(addUsage, row);
        for (const [id, at] of lastUses) await tx.run(updateLastUse, { id, at });
      });
    } catch (error) {
      for (const row of rows) this.add(row);
      this.lastUses = new Map([...lastUses, ...this.lastUses]);
      this.app.log.warn({ err: error }, "could not save usage");
    }
  }
}

export const meter = defineService("meter", (app) => new Meter(app));
