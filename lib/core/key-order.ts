// Keys sort by their UTF-8 bytes, as the database sorts them. No key holds U+0000.
import { MAX_KEY_BYTES } from "./limits";

/** From `start`, inclusive, to `end`, exclusive. */
export interface KeyRange {
  start: string;
  end: string;
}

/** JavaScript's `<` compares UTF-16 units, which puts emoji before U+E000 to U+FFFF. */
export function compareKeys(left: string, right: string): number {
  const shared = Math.min(left.length, right.length);
  for (let at = 0; at < shared; at++) {
    if (left.charCodeAt(at) !== right.charCodeAt(at)) {
      return (left.codePointAt(at) as number) - (right.codePointAt(at) as number);
    }
  }
  return left.length - right.length;
}

/** The first possible key after this one. */
export function keyAfter(key: string): string {
  return `${key}\u0001`;
}

/** All keys that start with a non-empty prefix. */
export function prefixRange(prefix: string): KeyRange {
  const points = Array.from(prefix, (char) => char.codePointAt(0) as number);
  while (points.at(-1) === 0x10ffff) points.pop();
  const last = points.pop();
  // No character follows the highest one, but this is longer than any key.
  if (last === undefined) return { start: prefix, end: "\u{10ffff}".repeat(MAX_KEY_BYTES) };
  return {
    start: prefix,
    end: String.fromCodePoint(...points, last === 0xd7ff ? 0xe000 : last + 1),
  };
}

/** The part of a range that is also within the given bounds. */
export function narrowRange(range: KeyRange, { start, end }: Partial<KeyRange>): KeyRange {
  return {
    start: start !== undefined && compareKeys(start, range.start) > 0 ? start : range.start,
    end: end !== undefined && compareKeys(end, range.end) < 0 ? end : range.end,
  };
}

/** A whole number as fixed-width text that sorts in numeric order. */
export function sortableNumber(value: number): string {
  return value.toString(36).padStart(SORTABLE_NUMBER_CHARS, "0");
}

export const SORTABLE_NUMBER_CHARS = 11;
