import { DAY_MS, USAGE_RETENTION_MS } from "@/lib/core/limits";
import { groupCell } from "@/lib/store/queries/groups";
import { primitiveCell } from "@/lib/store/queries/primitives";
import { deleteOldUsage, selectHourlyUsage } from "@/lib/store/queries/usage";
import type { Reader } from "@/lib/store/store";
import type { App } from "./app";
import type { Context } from "./callers";
import { meter, startOfHour, WHOLE_WORKSPACE } from "./meter";
import { loadTotals } from "./plans";
import type { ReadUsage, UsageReport } from "./schemas";

/** Counts outlive what they count, which then stores nothing. */
async function bytesStored(tx: Reader, { group, primitive }: ReadUsage): Promise<number> {
  if (primitive !== undefined) return (await tx.load(primitiveCell, primitive))?.size_bytes ?? 0;
  if (group !== undefined) return (await tx.load(groupCell, group))?.size_bytes ?? 0;
  return (await loadTotals(tx)).size_bytes;
}

export async function readUsage({ app }: Context, query: ReadUsage): Promise<UsageReport> {
  await meter(app).save();
  return app.store.read(async (tx) => {
    const since = startOfHour(query.since ?? app.now() - DAY_MS);
    const primitive = query.primitive ?? (query.group === undefined ? WHOLE_WORKSPACE : undefined);
    const data = await selectHourlyUsage(tx, { ...query, primitive, since });
    return {
      data,
      operations: data.reduce((sum, hour) => sum + hour.operations, 0),
      errors: data.reduce((sum, hour) => sum + hour.errors, 0),
      size_bytes: await bytesStored(tx, query),
    };
  });
}

export async function* pruneUsage(app: App): AsyncGenerator<void> {
  const cutoff = app.now() - USAGE_RETENTION_MS;
  while (await app.store.write((tx) => tx.run(deleteOldUsage, { cutoff }))) yield;
}
