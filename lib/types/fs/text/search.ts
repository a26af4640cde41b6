import { RE2JS } from "re2js";
import { MAX_GREP_TEXT_CHARS } from "@/lib/core/limits";
import type { GrepMatch } from "@/lib/types/fs/schemas";

export interface Search {
  pattern: string;
  ignoreCase: boolean;
  isLiteral: boolean;
  /** Runs of whole lines. */
  pieces: Uint8Array[];
  /** The search stops at this many matches. */
  limit: number;
}

export interface SearchedPiece {
  /** Their lines count from 0. */
  matches: Omit<GrepMatch, "path">[];
  lineEnds: number;
}

/** It drops a BOM, and reads bad bytes as U+FFFD. */
const decoder = new TextDecoder();

const SPECIAL = /[\\^$.*+?()[\]{}|]/g;

interface Matcher {
  test(text: string): boolean;
  /** Where the first match starts, in a text that has one. */
  find(text: string): number;
  /** Without anchors, a text that does not match has no line that does. */
  isAnchored: boolean;
}

function matcherFor({ pattern, ignoreCase, isLiteral }: Search): Matcher {
  if (isLiteral || pattern.search(SPECIAL) < 0) {
    // Plain text cannot backtrack, and the built-in engine is many times faster at ignoring case.
    const plain = new RegExp(pattern.replace(SPECIAL, "\\$&"), ignoreCase ? "iu" : "u");
    return {
      test: (text) => plain.test(text),
      find: (text) => text.search(plain),
      isAnchored: false,
    };
  }
  const regex = RE2JS.compile(pattern, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
  return {
    test: (text) => regex.test(text),
    find(text) {
      const found = regex.matcher(text);
      found.find();
      return found.start();
    },
    isAnchored: /[$^]|\\[Az]/.test(pattern),
  };
}

/** A search comes in many batches, and its automaton grows as it goes. */
let latest: { id: string; matcher: Matcher } | undefined;

function compile(search: Search): Matcher {
  const id = JSON.stringify([search.pattern, search.ignoreCase, search.isLiteral]);
  if (latest?.id !== id) latest = { id, matcher: matcherFor(search) };
  return latest.matcher;
}

function excerpt(matcher: Matcher, text: string): Pick<GrepMatch, "text" | "truncated"> {
  if (text.length <= MAX_GREP_TEXT_CHARS) return { text };
  const start = Math.max(0, matcher.find(text) - MAX_GREP_TEXT_CHARS / 4);
  return { text: text.slice(start, start + MAX_GREP_TEXT_CHARS).toWellFormed(), truncated: true };
}

function searchPiece(matcher: Matcher, piece: Uint8Array, limit: number): SearchedPiece {
  const text = decoder.decode(piece);
  const mayMatch = matcher.isAnchored || matcher.test(text);
  const matches: SearchedPiece["matches"] = [];
  let line = 0;
  for (let start = 0; start < text.length && matches.length < limit; ) {
    const newline = text.indexOf("\n", start);
    const end = newline < 0 ? text.length : newline;
    if (mayMatch) {
      const content = text.slice(start, text[end - 1] === "\r" ? end - 1 : end);
      if (matcher.test(content)) matches.push({ line, ...excerpt(matcher, content) });
    }
    if (newline >= 0) line++;
    start = end + 1;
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
  return search.pieces.map((piece) => {
    const searched = searchPiece(matcher, piece, limit);
    limit -= searched.matches.length;
    return searched;
  });
}
