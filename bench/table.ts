import type { Figure } from "./harness";

const HEADER = ["Figure", "Primitives", "Compared with", "Ratio", "Target", "Met"];
const number = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 }).format;

function cells({ name, unit, value, peer, target }: Figure): string[] {
  const judged = peer ? value / peer.value : value;
  const suffix = peer ? "x" : ` ${unit}`;
  const row = [
    name,
    `${number(value)} ${unit}`,
    peer ? `${number(peer.value)} ${unit} (${peer.name})` : "",
    peer ? `${number(judged)}x` : "",
  ];
  if (!target) return [...row, "", ""];
  const [bound, isMet] =
    "atLeast" in target
      ? [`≥ ${number(target.atLeast)}`, judged >= target.atLeast]
      : [`≤ ${number(target.atMost)}`, judged <= target.atMost];
  return [...row, `${bound}${suffix}`, isMet ? "yes" : "NO"];
}

/** A Markdown table, aligned so that it also reads well in a terminal. */
export function table(figures: Figure[]): string {
  const rows = figures.map(cells);
  const widths = HEADER.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)),
  );
  return [HEADER, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`)
    .join("\n");
}
