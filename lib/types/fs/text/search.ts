import { isAscii } from "node:buffer";
import { MAX_GREP_TEXT_CHARS } from "@/lib/core/limits";
import type { GrepMatch } from "@/lib/types/fs/schemas";
import { compile, type Matcher, type Pattern } from "./matcher";

export interface Search extends Pattern {
  /** Runs of whole lines, one after another. */
  bytes: Uint8Array;
  sizes: number[];
  /** The search stops at this many matches. */
  limit: number;
}

type LineMatch = Omit<GrepMatch, "path">;

export interface SearchedPiece {
  /** Their lines count from 0. */
  matches: LineMatch[];
  lineEnds: number;
}

const PART_CHARS = 4096;
const PART_OVERLAP = 256;
const BOM = Buffer.from("\ufeff");

/** Where a match starts in a long line. Most parts of it can be ruled out by their plain text. */
function findInParts(matcher: Matcher, text: string): number | undefined {
  for (let at = 0; matcher.hint && at < text.length; at += PART_CHARS - PART_OVERLAP) {
    const part = text.slice(at, at + PART_CHARS);
    const found = matcher.test(part) && matcher.find(part);
    // A match at a cut may owe itself to the cut, as that of an anchor does.
    if (found && (found.start > 0 || at === 0) && found.end < PART_CHARS) return at + found.start;
  }
  return matcher.test(text) ? matcher.find(text)?.start : undefined;
}

function matchOfLine(matcher: Matcher, text: string): Omit<LineMatch, "line"> | undefined {
  if (text.length <= MAX_GREP_TEXT_CHARS) return matcher.test(text) ? { text } : undefined;
  const found = findInParts(matcher, text);
  if (found === undefined) return undefined;
  const start = Math.max(0, found - MAX_GREP_TEXT_CHARS / 4);
  return { text: text.slice(start, start + MAX_GREP_TEXT_CHARS).toWellFormed(), truncated: true };
}

/** The first place from `start` that may be in a matching line, or else Infinity. */
function nextCandidate({ hint }: Matcher, text: string, start: number): number {
  if (!hint) return start;
  hint.lastIndex = start;
  return hint.exec(text)?.index ?? Number.POSITIVE_INFINITY;
}

/** With a hint, only the lines that have it are decoded. Bad bytes read as U+FFFD. */
function searchPiece(matcher: Matcher, piece: Buffer, limit: number): SearchedPiece {
  const { hint, isAnchored } = matcher;
  const text = piece.toString(hint || isAscii(piece) ? "latin1" : "utf8");
  const mayMatch = hint || isAnchored || matcher.test(text);
  let candidate = mayMatch ? nextCandidate(matcher, text, 0) : Number.POSITIVE_INFINITY;
  const matches: LineMatch[] = [];
  let line = 0;
  for (let start = 0; start < text.length && matches.length < limit; ) {
    const newline = text.indexOf("\n", start);
    const next = newline < 0 ? text.length : newline + 1;
    if (candidate < next) {
      const ending = newline < 0 ? next : newline;
      const end = text[ending - 1] === "\r" ? ending - 1 : ending;
      const content = hint ? piece.toString("utf8", start, end) : text.slice(start, end);
      const found = matchOfLine(matcher, content);
      if (found) matches.push({ line, ...found });
      candidate = nextCandidate(matcher, text, next);
    }
    if (newline >= 0) line++;
    start = next;
  }
  return { matches, lineEnds: line };
}

export function searchText(search: Search): SearchedPiece[] | { problem: string } {
  let matcher: Matcher;
  try {
    matcher = compile(search);
  } catch (error) {
    return { problem: (error as Error).message };
  }
  let { limit } = search;
  let at = 0;
  return search.sizes.map((size) => {
    const piece = Buffer.from(search.bytes.buffer, at, size);
    at += size;
    const start = BOM.every((byte, index) => piece[index] === byte) ? BOM.length : 0;
    const searched = searchPiece(matcher, piece.subarray(start), limit);
    limit -= searched.matches.length;
    return searched;
  });
}
