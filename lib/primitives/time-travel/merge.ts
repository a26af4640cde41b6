import { ApiError, quote, withSubject } from "@/lib/core/errors";
import { Pace } from "@/lib/core/pace";
import { freeze } from "@/lib/history/heads";
import type { Point } from "@/lib/history/lines";
import { type View, viewAt, viewOfHead } from "@/lib/history/view";
import { readData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import { findSlots, type Item, ItemChanges, removeItems, type Slot } from "@/lib/primitives/items";
import { writeLarge } from "@/lib/primitives/large-write";
import { leasePoint, whilePinned } from "@/lib/primitives/pinned";
import {
  loadPrimitive,
  type PrimitiveContext,
  requireUnexpired,
  requireUnpaused,
} from "@/lib/primitives/rows";
import { type Merger, typeNamed } from "@/lib/primitives/type-definition";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { Reader } from "@/lib/store/store";
import { isAccount, writeAs } from "@/lib/workspace/callers";
import { exclusively } from "@/lib/workspace/locks";
import { KEYS_PER_STEP, readVersions } from "./compare";
import { mergeBase, recordMerge } from "./fork-bases";
import { type InTheWay, makePlan, Plan, type Sides } from "./merge-plan";
import type { Merge, MergeResult } from "./schemas";
import { keepUndoPoint } from "./undo-points";

const CONFLICTS_NAMED = 5;

/** How a type whose data is items takes them from a fork. */
export interface ItemMerger<Attrs> {
  tools: Merger["tools"];
  /** For a type with counts or indexes of its own. Without these two, items go many at a time. */
  write?(draft: Draft, item: Item<Attrs>, fork: View): Promise<unknown>;
  remove?(draft: Draft, key: string): Promise<unknown>;
  inTheWay?: InTheWay;
}

export async function loadFork(
  tx: Reader,
  ctx: PrimitiveContext,
  id: string,
): Promise<PrimitiveRow> {
  const fork = requireUnexpired(await loadPrimitive(tx, id, ctx.caller), ctx.app.now());
  if (fork.source_id !== ctx.primitive.id) {
    throw new ApiError(
      "invalid_request",
      `fork: "${fork.name}" is not a direct fork of this primitive`,
    );
  }
  // An operator may well pause a fork in order to review it.
  return isAccount(ctx.caller) ? fork : requireUnpaused(fork);
}

/** The first few, for a message. */
export function nameSome(keys: string[]): string {
  const named = keys.slice(0, CONFLICTS_NAMED).map(quote).join(", ");
  const others = keys.length - CONFLICTS_NAMED;
  return others > 0 ? `${named} and ${others} more` : named;
}

function dryRun<Attrs>(
  ctx: PrimitiveContext,
  input: Merge,
  merger: ItemMerger<Attrs>,
): Promise<MergeResult> {
  return readData(ctx, async (ours, now) => {
    const fork = await loadFork(ours.tx, ctx, input.fork);
    const [theirs] = await (await viewOfHead(ours.tx, fork.line)).chain();
    const sides = { ours, base: await mergeBase(ours, fork.id), theirs: theirs as Point, now };
    const plan = new Plan();
    const pace = new Pace();
    for await (const _ of makePlan(plan, () => sides, input, merger.inTheWay)) await pace.breathe();
    return plan.result;
  });
}

async function removeAll<Attrs>(
  draft: Draft,
  keys: string[],
  { remove }: ItemMerger<Attrs>,
): Promise<void> {
  if (remove) for (const key of keys) await remove(draft, key);
  else await removeItems(draft, await findSlots(draft, keys));
}

async function writeAll<Attrs>(
  draft: Draft,
  items: Item<Attrs>[],
  fork: View,
  { write }: ItemMerger<Attrs>,
): Promise<void> {
  const slots = write
    ? []
    : await findSlots(
        draft,
        items.map(({ key }) => key),
      );
  const changes = new ItemChanges(draft);
  for (const [index, item] of items.entries()) {
    try {
      if (write) await write(draft, item, fork);
      else changes.put(slots[index] as Slot, item);
    } catch (error) {
      throw withSubject(quote(item.key), error);
    }
  }
  await changes.apply();
}

async function* applyMerge<Attrs>(
  first: Draft,
  ctx: PrimitiveContext,
  input: Merge,
  merger: ItemMerger<Attrs>,
  theirs: Point,
): AsyncGenerator<void, MergeResult, Draft> {
  let draft = first;
  const base = await mergeBase(draft.head, input.fork);
  const plan = new Plan();
  const sides = (): Sides => ({ ours: draft.head, base, theirs, now: first.now });
  for await (const _ of makePlan(plan, sides, input, merger.inTheWay)) {
    draft = yield;
    // Deleting the fork lets go of the base.
    requireUnexpired(await loadPrimitive(draft.tx, input.fork), draft.now);
  }
  if (plan.conflicts.size > 0 && (input.on_conflict ?? "fail") === "fail") {
    throw new ApiError(
      "conflict",
      `both sides have changed ${nameSome(plan.result.conflicts)}; set on_conflict to "ours" or "theirs"`,
    );
  }

  const { result } = plan;
  // A merge that is sent twice must not cost the way back from the first. Nor may it freeze a
  // point that it does not pin: clean-up would never hear of it.
  const before = result.applied > 0 ? await freeze(draft.tx, draft.head.line) : undefined;
  // Removals first: they make room, under a cap and among paths.
  const removals = [...plan.removals];
  for (let done = 0; done < removals.length; done += KEYS_PER_STEP, draft = yield) {
    await removeAll(draft, removals.slice(done, done + KEYS_PER_STEP), merger);
  }
  const keys = [...plan.writesInOrder()];
  for (let done = 0; done < keys.length; draft = yield) {
    const fork = viewAt(draft.tx, theirs);
    const step = await readVersions<Attrs>([fork], keys, done, first.now);
    await writeAll(
      draft,
      step.map(([, item]) => item as Item<Attrs>),
      fork,
      merger,
    );
    done += step.length;
  }
  requireUnexpired(await loadPrimitive(draft.tx, input.fork), draft.now);
  await recordMerge(draft.head, ctx.primitive.id, input.fork, theirs);
  if (before) await keepUndoPoint(draft.tx, ctx, ctx.primitive.id, before, { tools: merger.tools });
  return result;
}

/** A three-way merge, item by item. */
export function mergeOfItems<Attrs>(merger: ItemMerger<Attrs>): Merger {
  async function merge(ctx: PrimitiveContext, input: Merge): Promise<MergeResult> {
    const theirs = await writeAs(ctx, async (tx) => {
      const { line } = await loadFork(tx, ctx, input.fork);
      return leasePoint(tx, ctx.app, await freeze(tx, line));
    });
    return whilePinned(ctx.app, theirs, () =>
      writeLarge(ctx, { targets: [input.fork], covers: "" }, (draft) =>
        applyMerge(draft, ctx, input, merger, theirs),
      ),
    );
  }
  return {
    tools: merger.tools,
    // One merge of a fork at a time: a state taken earlier but applied later would go backwards.
    run: (ctx, input) =>
      input.dry_run
        ? dryRun(ctx, input, merger)
        : exclusively(ctx.app, `merge ${input.fork}`, () => merge(ctx, input)),
  };
}

export function mergeFork(ctx: PrimitiveContext, input: Merge): Promise<MergeResult> {
  return (typeNamed(ctx.app, ctx.primitive.type).merge as Merger).run(ctx, input);
}
