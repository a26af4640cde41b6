import { insertLine, selectAncestors, selectLine, updateLine } from "@/lib/store/queries/lines";
import type { LineRow } from "@/lib/store/schema/history";
import type { Cell, Reader, WritableCell, Writer } from "@/lib/store/store";

/** Every line in a chain costs a read one more index search. Clean-up shortens a longer one. */
export const MAX_CHAIN_LINES = 6;

/** A moment of a line: its rows at or under `epoch`, over whatever its parent shows. */
export interface Point {
  line: number;
  epoch: number;
}

const lineCell: WritableCell<number, LineRow> = {
  name: "line",
  outlivesCommits: true,
  load: (tx, id) => tx.one(selectLine, { id }),
  save: (tx, _id, line) => tx.run(updateLine, line),
};

const ancestorsCell: Cell<number, Point[]> = {
  name: "ancestors",
  outlivesCommits: true,
  load: (tx, id) => tx.all(selectAncestors, { id }),
};

export function findLine(tx: Reader, id: number): Promise<LineRow | undefined> {
  return tx.load(lineCell, id);
}

/** A line that something still holds, and that therefore exists. */
export function loadLine(tx: Reader, id: number): Promise<LineRow> {
  return tx.load(lineCell, id) as Promise<LineRow>;
}

/** Nearest first. A parent's id is always lower than its child's. */
export function loadAncestors(tx: Reader, id: number): Promise<Point[]> {
  return tx.load(ancestorsCell, id);
}

export function saveLine(tx: Writer, line: LineRow): void {
  tx.stage(lineCell, line.id, line);
}

export async function changeLine(tx: Writer, id: number, changes: Partial<LineRow>): Promise<void> {
  saveLine(tx, { ...(await loadLine(tx, id)), ...changes });
}

/** Changes where a line reads from or writes to, once all that is staged for it has been saved. */
export async function moveLine(tx: Writer, id: number, changes: Partial<LineRow>): Promise<void> {
  await tx.saveCells();
  await tx.run(updateLine, { ...(await loadLine(tx, id)), ...changes });
}

export async function countRows(tx: Writer, id: number, added: number): Promise<void> {
  if (added === 0) return;
  const line = await loadLine(tx, id);
  saveLine(tx, { ...line, row_count: line.row_count + added });
}

export function parentOf(line: LineRow): Point | undefined {
  return line.parent === null ? undefined : { line: line.parent, epoch: line.parent_epoch ?? 0 };
}

/** What readers of a head see: all but a large write that is still under way. */
export function publishedPoint(line: LineRow): Point {
  return { line: line.id, epoch: line.epoch - line.is_staged };
}

/** Starts a head, empty or showing a point. A head's own point must come from `freeze`. */
export async function createLine(tx: Writer, parent?: Point): Promise<number> {
  const chainLines = parent ? (await loadAncestors(tx, parent.line)).length + 2 : 1;
  const created = await tx.one(insertLine, {
    parent: parent?.line ?? null,
    parent_epoch: parent?.epoch ?? null,
    epoch: parent ? 1 : 0,
    chores: Number(chainLines > MAX_CHAIN_LINES),
  });
  return (created as { id: number }).id;
}

/** Asks clean-up to look at a line, now that something no longer holds it at this epoch. */
export async function requestCleanUp(tx: Writer, { line: id, epoch }: Point): Promise<void> {
  const line = await loadLine(tx, id);
  saveLine(tx, {
    ...line,
    chores: line.chores + 1,
    chore_from: Math.min(epoch, line.chore_from ?? epoch),
    chore_to: Math.max(epoch, line.chore_to ?? epoch),
  });
}
