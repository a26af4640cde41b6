import { diffArrays } from "diff";

const CONTEXT_LINES = 3;
/** Past this, the texts have too little in common for a finer picture to be worth a frozen tab. */
const TIMEOUT_MS = 300;

export interface Line {
  number: number;
  text: string;
}

/** Two lines that face each other, or a count of unchanged lines that are left out. */
export type Row = { isSame: boolean; left?: Line; right?: Line } | { skipped: number };

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Pairs the lines of two texts. Each keeps its line end, since that may be all that changed. */
export function alignLines(before: string, after: string): Row[] {
  const [old, next] = [linesOf(before), linesOf(after)];
  const parts = diffArrays(old, next, { timeout: TIMEOUT_MS }) ?? [
    { removed: true, added: false, count: old.length },
    { removed: false, added: true, count: next.length },
  ];
  const rows: Row[] = [];
  const at = { left: 0, right: 0 };
  const lineAt = (lines: string[], index: number): Line => ({
    number: index + 1,
    text: lines[index] as string,
  });

  function pair(isSame: boolean, lefts: number, rights: number): void {
    for (let step = 0; step < Math.max(lefts, rights); step++) {
      const left = step < lefts ? lineAt(old, at.left++) : undefined;
      rows.push({ isSame, left, right: step < rights ? lineAt(next, at.right++) : undefined });
    }
  }

  for (const [index, { added, removed, count }] of parts.entries()) {
    const [previous, following] = [parts[index - 1], parts[index + 1]];
    if (removed) pair(false, count, following?.added ? following.count : 0);
    else if (added && !previous?.removed) pair(false, 0, count);
    if (added || removed) continue;
    const [head, tail] = [previous ? CONTEXT_LINES : 0, following ? CONTEXT_LINES : 0];
    const skipped = count - head - tail;
    if (skipped < 2) {
      pair(true, count, count);
      continue;
    }
    pair(true, head, head);
    rows.push({ skipped });
    at.left += skipped;
    at.right += skipped;
    pair(true, tail, tail);
  }
  return rows;
}
