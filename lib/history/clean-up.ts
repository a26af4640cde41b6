import {
  deleteLine,
  selectAnyPin,
  selectChoreAfter,
  selectChoreBefore,
  selectTwoChildren,
} from "@/lib/store/queries/lines";
import type { Query } from "@/lib/store/query";
import type { LineRow } from "@/lib/store/schema/history";
import type { Reader, Store } from "@/lib/store/store";
import { foldParentInto } from "./fold";
import {
  findLine,
  loadAncestors,
  loadLine,
  MAX_CHAIN_LINES,
  parentOf,
  requestCleanUp,
  saveLine,
} from "./lines";
import { type SliceSize, USUAL_SLICE } from "./slices";
import { empty, sweep } from "./sweep";

/**
 * One round over the lines that asked for it: drops, folds and sweeps them in short transactions,
 * pausing after each. It can be stopped at any pause. Only one may run at a time.
 */
export async function* cleanUp(store: Store, size = USUAL_SLICE): AsyncGenerator<void> {
  // Children first, so that nothing is folded into a line that is about to go.
  for await (const id of linesWithChores(store, selectChoreBefore, Number.MAX_SAFE_INTEGER)) {
    yield* retireIfUnneeded(store, id, size);
  }
  // Parents first, since shortening a chain shortens those of all its descendants.
  for await (const id of linesWithChores(store, selectChoreAfter, 0)) {
    yield* tend(store, id, size);
  }
}

async function* linesWithChores(
  store: Store,
  following: Query<{ id: number }, { id: number }>,
  start: number,
): AsyncGenerator<number> {
  for (let id = start; ; yield id) {
    const next = await store.read((tx) => tx.one(following, { id }));
    if (!next) return;
    id = next.id;
  }
}

/** The children of a line that has no other use, up to two. */
async function onlyHolders(tx: Reader, id: number): Promise<{ id: number }[] | undefined> {
  const { is_head } = await loadLine(tx, id);
  if (is_head || (await tx.one(selectAnyPin, { line: id }))) return undefined;
  return tx.all(selectTwoChildren, { id });
}

/** Drops a line that nothing holds, folding it first if one child is all that does. */
async function* retireIfUnneeded(store: Store, id: number, size: SliceSize): AsyncGenerator<void> {
  const [child, sibling] = (await store.read((tx) => onlyHolders(tx, id))) ?? [];
  if (child && !sibling) yield* foldParentInto(store, child.id, size);
  // A line that nothing holds can never be held again.
  if ((await store.read((tx) => onlyHolders(tx, id)))?.length !== 0) return;

  yield* empty(store, id, size);
  yield await store.write(async (tx) => {
    const parent = parentOf(await loadLine(tx, id));
    await tx.run(deleteLine, { id });
    if (parent) await requestCleanUp(tx, parent);
  });
}

async function* tend(store: Store, id: number, size: SliceSize): AsyncGenerator<void> {
  const line = await store.read((tx) => loadLine(tx, id));
  yield* retireIfUnneeded(store, id, size);
  if (!(await store.read((tx) => findLine(tx, id)))) return;

  const receiver = line.is_receiving_fold ? id : await store.read((tx) => chooseFold(tx, line));
  if (receiver !== undefined) {
    if (yield* foldParentInto(store, receiver, size)) yield* tend(store, id, size);
    return;
  }
  if (line.chore_from !== null && line.chore_to !== null) {
    yield* sweep(store, id, { from: line.chore_from, to: line.chore_to }, size);
  }
  yield await store.write(async (tx) => {
    const now = await loadLine(tx, id);
    if (now.chores !== line.chores) return;
    saveLine(tx, { ...now, chores: 0, chore_from: null, chore_to: null });
  });
}

/**
 * In a chain that is too long, the line whose parent is smallest beside it. Choosing the smallest
 * parent outright would copy the same rows again at every generation.
 */
async function chooseFold(tx: Reader, tip: LineRow): Promise<number | undefined> {
  const ancestors = await loadAncestors(tx, tip.id);
  if (ancestors.length < MAX_CHAIN_LINES) return undefined;
  let best = { receiver: tip.id, ratio: Number.POSITIVE_INFINITY };
  let child = tip;
  for (const { line } of ancestors) {
    const parent = await loadLine(tx, line);
    const ratio = (parent.row_count + 1) / (child.row_count + 1);
    if (ratio < best.ratio) best = { receiver: child.id, ratio };
    child = parent;
  }
  return best.receiver;
}
