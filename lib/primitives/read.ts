import { type Page, takePage } from "@/lib/core/pages";
import { viewOfHead } from "@/lib/history/view";
import { selectPrimitives } from "@/lib/store/queries/primitives";
import type { Context } from "@/lib/workspace/callers";
import { liveTotals } from "./expiry";
import { describePrimitive, loadPrimitive, type PrimitiveContext } from "./rows";
import type { ListPrimitives, PrimitiveInfo, PrimitiveStats } from "./schemas";
import { typeNamed } from "./type-definition";

export async function listPrimitives(
  { app, caller }: Context,
  query: ListPrimitives,
): Promise<Page<PrimitiveInfo>> {
  const { limit } = query;
  const filters = { ...query, group: caller.group ?? query.group, limit: limit + 1 };
  const rows = await app.store.read((tx) => selectPrimitives(tx, filters));
  return takePage(rows.map(describePrimitive), { limit, cursorOf: ({ id }) => id });
}

export function readStats({ app, primitive }: PrimitiveContext): Promise<PrimitiveStats> {
  return app.store.read(async (tx) => {
    const { id, type, name, paused, line } = await loadPrimitive(tx, primitive.id);
    const view = await viewOfHead(tx, line);
    const totals = await liveTotals(view, app.now());
    const items = (await typeNamed(app, type).countItems?.(view, app.now())) ?? totals.items;
    return { id, type, name, size_bytes: totals.bytes, items, paused: paused === 1 };
  });
}
