import { prefixRange, SORTABLE_NUMBER_CHARS, sortableNumber } from "@/lib/core/key-order";
import { Pace } from "@/lib/core/pace";
import type { View } from "@/lib/history/view";
import { primitiveCell, selectDuePrimitives } from "@/lib/store/queries/primitives";
import type { Writer } from "@/lib/store/store";
import type { App } from "@/lib/workspace/app";
import { Draft } from "./draft";
import { EXPIRY_PREFIX, findSlot, readSlot, removeItem } from "./items";
import { readTotals, type Totals } from "./totals";
import { isBusy, loadForWriting } from "./turns";
import { typeNamed } from "./type-definition";

const KEY_START = EXPIRY_PREFIX.length + SORTABLE_NUMBER_CHARS;

/** The expiry index, soonest first. */
async function* expiries(
  view: View,
  { dueAt }: Totals,
): AsyncGenerator<{ at: number; key: string }> {
  if (dueAt === null) return;
  const start = EXPIRY_PREFIX + sortableNumber(dueAt);
  for await (const { key } of view.scan({ start, end: prefixRange(EXPIRY_PREFIX).end })) {
    const at = Number.parseInt(key.slice(EXPIRY_PREFIX.length, KEY_START), 36);
    yield { at, key: key.slice(KEY_START) };
  }
}

/** The totals less the items that have expired but are not yet removed. */
export async function liveTotals(view: View, now: number): Promise<Totals> {
  const totals = await readTotals(view);
  if (totals.dueAt === null || totals.dueAt > now) return totals;
  for await (const { at, key } of expiries(view, totals)) {
    if (at > now) break;
    totals.items--;
    totals.bytes -= (await readSlot(view, key, now, "meta")).stored?.size ?? 0;
  }
  return totals;
}

async function removeSomeExpired(tx: Writer, app: App, id: string): Promise<void> {
  if (!(await tx.load(primitiveCell, id))) return;
  const draft = await Draft.open(tx, app, await loadForWriting(tx, app, id));
  const remove = typeNamed(app, draft.primitive.type).removeExpired ?? removeItem;
  const pace = new Pace();
  let dueAt: number | null = null;
  for await (const { at, key } of expiries(draft.head, draft.totals)) {
    if (at > draft.now || pace.isTurnOver) {
      dueAt = at;
      break;
    }
    await remove(draft, await findSlot(draft, key));
  }
  draft.totals.dueAt = dueAt;
  await draft.save();
}

/** Frees the space of expired items. Reads never depend on it: they skip them anyway. */
export async function* sweepExpired(app: App): AsyncGenerator<void> {
  const now = app.now();
  for (let hasWork = true; hasWork; ) {
    hasWork = false;
    for (const { id } of await app.store.read((tx) => tx.all(selectDuePrimitives, { now }))) {
      if (isBusy(app, id)) continue;
      hasWork = true;
      yield await app.store.write((tx) => removeSomeExpired(tx, app, id));
    }
  }
}
