import { RawJson } from "@/lib/core/json";

/** A SQL value. A number stays text, so that it keeps every digit. */
export type Cell = null | string | { number: string } | { base64: string };

export interface Result {
  columns: string[];
  rows: Cell[][];
  changes: { number: string };
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

/** Parses an answer, turning each number into a `Cell`. */
export function parseCells<T>(json: string): T {
  return JSON.parse(
    json.replace(STRING_OR_NUMBER, (token) => (token[0] === '"' ? token : `{"number":"${token}"}`)),
  );
}

export function toParam(cell: Cell): unknown {
  return isNumber(cell) ? new RawJson(cell.number) : cell;
}

export function isNumber(cell: Cell): cell is { number: string } {
  return typeof cell === "object" && cell !== null && "number" in cell;
}

export function isNumberText(text: string): boolean {
  return NUMBER.test(text);
}

export function hexOf(base64: string): string {
  return Array.from(atob(base64), (byte) => byte.charCodeAt(0).toString(16).padStart(2, "0")).join(
    "",
  );
}

export function base64Of(hex: string): string {
  return btoa(hex.replace(/../g, (byte) => String.fromCharCode(Number.parseInt(byte, 16))));
}

/** A value as one piece of text, cut to about `maxChars` if that is given. */
export function cellText(cell: Cell, maxChars = Number.POSITIVE_INFINITY): string {
  if (cell === null) return "NULL";
  if (isNumber(cell)) return cell.number;
  const text = typeof cell === "string" ? cell : `x'${hexOf(cell.base64.slice(0, maxChars * 4))}'`;
  return text.length > maxChars ? `${text.slice(0, maxChars)}…` : text;
}
