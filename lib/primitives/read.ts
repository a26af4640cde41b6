import { Pace } from "@/lib/core/pace";
import { mapPage, type Page, takePage } from "@/lib/core/pages";
import { type View, viewAt, viewOfHead } from "@/lib/history/view";
import {
  type PrimitiveFilters,
  selectPrimitiveAfter,
  selectPrimitives,
} from "@/lib/store/queries/primitives";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { Reader } from "@/lib/store/store";
import type { App } from "@/lib/workspace/app";
import { type Context, confirmCaller } from "@/lib/workspace/callers";
import { liveTotals } from "./expiry";
import { describePrimitive, loadPrimitive, type PrimitiveContext } from "./rows";
import type { ListPrimitives, PrimitiveInfo, PrimitiveStats } from "./schemas";
import { pinOfRef } from "./snapshots";
import type { Totals } from "./totals";
import { typeNamed } from "./type-definition";

/** A search looks at this many names at a time, so that a rare match never stalls others. */
const SEARCH_WINDOW = 2000;

async function* searched(tx: Reader, filters: PrimitiveFilters): AsyncGenerator<PrimitiveRow> {
  for (let { cursor } = filters, pace = new Pace(); ; await pace.breathe()) {
    const [end] = await selectPrimitiveAfter(tx, { ...filters, cursor, limit: SEARCH_WINDOW });
    yield* await selectPrimitives(tx, { ...filters, cursor, last: end?.id });
    if (!end) return;
    cursor = end.id;
  }
}

export function listPrimitives(ctx: Context, query: ListPrimitives): Promise<Page<PrimitiveInfo>> {
  const { limit } = query;
  const filters = { ...query, group: ctx.caller.group ?? query.group, limit: limit + 1 };
  return ctx.app.store.read(async (tx) => {
    await confirmCaller(tx, ctx);
    const rows = query.search ? searched(tx, filters) : await selectPrimitives(tx, filters);
    return mapPage(await takePage(rows, { limit, cursorOf: ({ id }) => id }), describePrimitive);
  });
}

export async function statsOf(
  app: App,
  primitive: PrimitiveRow,
  view: View,
  totals: Totals,
): Promise<PrimitiveStats> {
  const { id, type, name, paused } = primitive;
  const items = (await typeNamed(app, type).countItems?.(view, app.now())) ?? totals.items;
  return { id, type, name, size_bytes: totals.bytes, items, paused: paused === 1 };
}

export function readStats({
  app,
  primitive: { id },
  snapshot,
}: PrimitiveContext): Promise<PrimitiveStats> {
  return app.store.read(async (tx) => {
    const primitive = await loadPrimitive(tx, id);
    const view =
      snapshot === undefined
        ? await viewOfHead(tx, primitive.line)
        : viewAt(tx, await pinOfRef(tx, id, snapshot));
    return statsOf(app, primitive, view, await liveTotals(view, app.now()));
  });
}
