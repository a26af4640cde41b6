import { compareKeys, type KeyRange } from "@/lib/core/key-order";
import { Pace } from "@/lib/core/pace";
import { selectKeysInEpochs } from "@/lib/store/queries/records";
import type { Reader } from "@/lib/store/store";
import { type Cursor, LineCursor, needsFetch, takeNext } from "./line-cursor";
import type { Point } from "./lines";
import type { View } from "./view";

/** Past this many changes, walking the line in key order is cheaper than sorting them. */
const MAX_SORTED_KEYS = 10_000;

/** The keys of one line with rows above one epoch and at or under another. */
async function cursorBetween(
  tx: Reader,
  point: Point,
  above: number,
  range: KeyRange,
): Promise<Cursor<{ key: string }>> {
  if (above >= 0) {
    const params = { line: point.line, above, upTo: point.epoch, limit: MAX_SORTED_KEYS };
    const keys = await tx.all(selectKeysInEpochs, params);
    if (keys.length < MAX_SORTED_KEYS) {
      const rows = [...new Set(keys)]
        .filter((key) => compareKeys(key, range.start) >= 0 && compareKeys(key, range.end) < 0)
        .sort((left, right) => compareKeys(right, left))
        .map((key) => ({ key }));
      return { rows, isExhausted: true, fetch: async () => {} };
    }
  }
  return new LineCursor(tx, point, { start: range.start, end: range.end }, above);
}

/**
 * In key order, every key whose value may differ between two views of one transaction: those with
 * a row that one view can see and the other cannot. The cost follows the changes, not the size.
 */
export async function* changedKeys(
  left: View,
  right: View,
  range: KeyRange,
): AsyncGenerator<string> {
  const [leftEpochs, rightEpochs] = [await epochsByLine(left), await epochsByLine(right)];
  const cursors: Cursor<{ key: string }>[] = [];
  for (const line of new Set([...leftEpochs.keys(), ...rightEpochs.keys()])) {
    const epochs = [leftEpochs.get(line) ?? -1, rightEpochs.get(line) ?? -1];
    const [above, epoch] = [Math.min(...epochs), Math.max(...epochs)];
    if (above < epoch) cursors.push(await cursorBetween(left.tx, { line, epoch }, above, range));
  }
  const pace = new Pace();
  for (;;) {
    await pace.breathe();
    const starved = cursors.find(needsFetch);
    if (starved) {
      await starved.fetch();
      continue;
    }
    const next = takeNext(cursors);
    if (!next) return;
    yield next.row.key;
  }
}

async function epochsByLine(view: View): Promise<Map<number, number>> {
  return new Map((await view.chain()).map(({ line, epoch }) => [line, epoch]));
}
