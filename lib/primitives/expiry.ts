import { prefixRange, SORTABLE_NUMBER_CHARS, sortableNumber } from "@/lib/core/key-order";
import { Pace } from "@/lib/core/pace";
import { loadLine } from "@/lib/history/lines";
import { firstThatFit } from "@/lib/history/slices";
import type { View } from "@/lib/history/view";
import { primitiveCell, selectDuePrimitives } from "@/lib/store/queries/primitives";
import type { Writer, WriteScope } from "@/lib/store/store";
import type { App } from "@/lib/workspace/app";
import { Draft } from "./draft";
import { EXPIRY_PREFIX, readSlots, removeItems, type Slot } from "./items";
import { readTotals, type Totals } from "./totals";
import { typeNamed } from "./type-definition";

const KEY_START = EXPIRY_PREFIX.length + SORTABLE_NUMBER_CHARS;
const ITEMS_PER_STEP = 200;

/** An entry of the expiry index. */
interface Expiry {
  at: number;
  key: string;
}

/** Where a sweep has got to. Starting over would pass the tombstones that it has left. */
type Place = Expiry & { line: number };

/** The first entries of the index from one on, up to the first that is not yet due. */
async function nextExpiries(view: View, from: Expiry, now: number): Promise<Expiry[]> {
  const start = EXPIRY_PREFIX + sortableNumber(from.at) + from.key;
  const found: Expiry[] = [];
  for await (const { key } of view.scan({ ...prefixRange(EXPIRY_PREFIX), start })) {
    const at = Number.parseInt(key.slice(EXPIRY_PREFIX.length, KEY_START), 36);
    if (found.push({ at, key: key.slice(KEY_START) }) > ITEMS_PER_STEP || at > now) break;
  }
  return found;
}

function slotsDue(view: View, expiries: Expiry[], now: number): Promise<Slot[]> {
  const due = expiries.slice(0, ITEMS_PER_STEP).filter(({ at }) => at <= now);
  return readSlots(
    view,
    due.map(({ key }) => key),
    now,
    "meta",
  );
}

/** The totals less the items that have expired but are not yet removed. */
export async function liveTotals(view: View, now: number): Promise<Totals> {
  const totals = await readTotals(view);
  let next = totals.dueAt === null ? undefined : { at: totals.dueAt, key: "" };
  for (const pace = new Pace(); next && next.at <= now; await pace.breathe()) {
    const expiries = await nextExpiries(view, next, now);
    const slots = await slotsDue(view, expiries, now);
    totals.items -= slots.length;
    for (const { stored } of slots) totals.bytes -= stored?.size ?? 0;
    next = expiries[slots.length];
  }
  return totals;
}

/** Returns where to go on, if more are due. A large write's primitive is left for later. */
async function removeSomeExpired(
  tx: Writer,
  app: App,
  id: string,
  place?: Place,
): Promise<Place | undefined> {
  const primitive = await tx.load(primitiveCell, id);
  if (!primitive || (await loadLine(tx, primitive.line)).is_staged) return undefined;
  const draft = await Draft.open(tx, app, primitive);
  const { head, totals, now } = draft;
  const isCurrent = place?.line === head.line && place.at === totals.dueAt;
  const from = isCurrent ? place : { at: totals.dueAt ?? now, key: "" };
  const expiries = await nextExpiries(head, from, now);
  const slots = firstThatFit(
    await slotsDue(head, expiries, now),
    ({ stored }) => stored?.size ?? 0,
  );
  await (typeNamed(app, primitive.type).removeExpired ?? removeItems)(draft, slots);
  const next = expiries[slots.length];
  totals.dueAt = next?.at ?? null;
  await draft.save();
  return next && next.at <= now ? { ...next, line: head.line } : undefined;
}

/** Removes a primitive's expired items in short writes, pausing after each. */
export async function* sweepPrimitive(app: App, primitive: WriteScope): AsyncGenerator<void> {
  let place: Place | undefined;
  do {
    place = await app.store.write(
      (tx) => removeSomeExpired(tx, app, primitive.id, place),
      primitive,
    );
    yield;
  } while (place);
}

/** Frees the space of expired items. Reads never depend on it: they skip them anyway. */
export async function* sweepExpired(app: App): AsyncGenerator<void> {
  const now = app.now();
  // They take turns, so that a mass expiry in one primitive does not hold up the others'.
  const sweeps = new Map<string, AsyncGenerator<void>>();
  for (;;) {
    const due = await app.store.read((tx) => tx.all(selectDuePrimitives, { now }));
    if (due.length === 0) return;
    for (const primitive of due) {
      const sweep = sweeps.get(primitive.id) ?? sweepPrimitive(app, primitive);
      sweeps.set(primitive.id, sweep);
      if ((await sweep.next()).done) sweeps.delete(primitive.id);
      yield;
    }
  }
}
