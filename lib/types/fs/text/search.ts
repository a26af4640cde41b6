import { isAscii } from "node:buffer";
import { RE2JS } from "re2js";
import { MAX_GREP_TEXT_CHARS } from "@/lib/core/limits";
import type { GrepMatch } from "@/lib/types/fs/schemas";
import { hintFor } from "./hints";

export interface Search {
  pattern: string;
  ignoreCase: boolean;
  isLiteral: boolean;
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
const SPECIAL = /[\\^$.*+?()[\]{}|]/g;

interface Matcher {
  test(text: string): boolean;
  /** The first match. It is far slower than `test`. */
  find(text: string): { start: number; end: number } | undefined;
  /** Without anchors, a text that does not match has no line that does. */
  isAnchored: boolean;
  hint: RegExp | undefined;
}

function matcherFor({ pattern, ignoreCase, isLiteral }: Search): Matcher {
  const source = isLiteral ? pattern.replace(SPECIAL, "\\$&") : pattern;
  const exact = RE2JS.compile(source);
  const hint = hintFor(exact, ignoreCase);
  if (isLiteral || pattern.replaceAll("|", "").search(SPECIAL) < 0) {
    // A choice of plain texts cannot backtrack far, and the built-in engine is many times faster.
    const plain = new RegExp(source, ignoreCase ? "iu" : "u");
    return {
      test: (text) => plain.test(text),
      find(text) {
        const found = plain.exec(text) ?? undefined;
        return found && { start: found.index, end: found.index + found[0].length };
      },
      isAnchored: false,
      hint,
    };
  }
  const regex = ignoreCase ? RE2JS.compile(source, RE2JS.CASE_INSENSITIVE) : exact;
  return {
    test: (text) => regex.test(text),
    find(text) {
      const found = regex.matcher(text);
      return found.find() ? { start: found.start(), end: found.end() } : undefined;
    },
    isAnchored: /[$^]|\\[Az]/.test(pattern),
    hint,
  };
}

/** A search comes in many batches, and its automaton grows as it goes. */
let latest: { id: string; matcher: Matcher } | undefined;

function compile(search: Search): Matcher {
  const id = JSON.stringify([search.pattern, search.ignoreCase, search.isLiteral]);
  if (latest?.id !== id) latest = { id, matcher: matcherFor(search) };
  return latest.matcher;
}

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
