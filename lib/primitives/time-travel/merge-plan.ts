// What a three-way merge would do to each key.
import { compareKeys, keyAfter } from "@/lib/core/key-order";
import type { Point } from "@/lib/history/lines";
import { type View, viewAt } from "@/lib/history/view";
import {
  isSameItem,
  MAX_KEYS_PER_FETCH,
  readVersions,
  touchedItems,
  type Versions,
} from "./compare";
import type { Merge, MergeResult } from "./schemas";

/** Other items that cannot stay if this key is written, as a file and a folder of one name. */
export type InTheWay = (view: View, key: string, now: number) => Promise<string[]>;

export interface Sides {
  ours: View;
  base: Point;
  theirs: Point;
  now: number;
}

export class Plan {
  readonly removals = new Set<string>();
  /** Whether each one makes the data grow. */
  readonly writes = new Map<string, boolean>();
  readonly conflicts = new Set<string>();

  /** Those that shrink come first, so that a cap is judged by where the whole merge ends. */
  *writesInOrder(): Generator<string> {
    for (const turn of [false, true]) {
      for (const [key, grows] of this.writes) if (grows === turn) yield key;
    }
  }

  get result(): MergeResult {
    return {
      applied: this.removals.size + this.writes.size,
      conflicts: [...this.conflicts].sort(compareKeys),
    };
  }
}

function viewsOf({ ours, base, theirs }: Sides): [base: View, theirs: View, ours: View] {
  return [viewAt(ours.tx, base), viewAt(ours.tx, theirs), ours];
}

function judge(plan: Plan, [key, base, theirs, ours]: Versions<unknown>, input: Merge): void {
  if (isSameItem(base, theirs) || isSameItem(ours, theirs)) return;
  if (!isSameItem(ours, base)) {
    plan.conflicts.add(key);
    if (input.on_conflict !== "theirs") return;
  }
  if (theirs) plan.writes.set(key, theirs.size > (ours?.size ?? 0));
  else plan.removals.add(key);
}

/** Decides every key and changes nothing. It asks for the sides anew after each pause. */
export async function* makePlan(
  plan: Plan,
  sides: () => Sides,
  input: Merge,
  inTheWay?: InTheWay,
): AsyncGenerator<void> {
  for (let start: string | undefined = ""; start !== undefined; ) {
    const [base, theirs] = viewsOf(sides());
    const keys = await touchedItems(base, theirs, { start }, MAX_KEYS_PER_FETCH);
    for (let done = 0; done < keys.length; yield) {
      const step = await readVersions(viewsOf(sides()), keys, done, sides().now);
      for (const versions of step) judge(plan, versions, input);
      done += step.length;
    }
    start = keys.length < MAX_KEYS_PER_FETCH ? undefined : keyAfter(keys.at(-1) as string);
  }
  if (!inTheWay) return;
  for (const key of plan.writes.keys()) {
    const others = await inTheWay(sides().ours, key, sides().now);
    const staying = others.filter((other) => !plan.removals.has(other));
    if (staying.length > 0) {
      plan.conflicts.add(key);
      if (input.on_conflict !== "theirs") plan.writes.delete(key);
      else for (const other of staying) plan.removals.add(other);
    }
    yield;
  }
}
