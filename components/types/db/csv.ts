import { type Cell, cellText, isNumber, type Result } from "./cells";

/** What a spreadsheet would run. Such text gets an apostrophe in front. */
const FORMULA = /^\s*[=+\-@]|^[\t\r]/;

/** NULL is an empty field, and all text is quoted. The BOM tells Excel that it is UTF-8. */
export function toCsv({ columns, rows }: Pick<Result, "columns" | "rows">): string {
  const lines = [columns, ...rows].map((row) => `${row.map(fieldOf).join(",")}\r\n`);
  return `\uFEFF${lines.join("")}`;
}

function fieldOf(cell: Cell): string {
  if (cell === null) return "";
  if (isNumber(cell)) return cell.number;
  const text = cellText(cell);
  return `"${FORMULA.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}
