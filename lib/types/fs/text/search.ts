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

/** A search comes in many batches, and its automaton grows as it goes. */
let latest: { id: string; regex: RE2JS } | undefined;

function compile({ pattern, ignoreCase, isLiteral }: Search): RE2JS {
  const id = JSON.stringify([pattern, ignoreCase, isLiteral]);
  if (latest?.id !== id) {
    const source = isLiteral ? RE2JS.quote(pattern) : pattern;
    latest = { id, regex: RE2JS.compile(source, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0) };
  }
  return latest.regex;
}

function excerpt(regex: RE2JS, text: string): Pick<GrepMatch, "text" | "truncated"> {
  if (text.length <= MAX_GREP_TEXT_CHARS) return { text };
  const matcher = regex.matcher(text);
  matcher.find();
  const start = Math.max(0, matcher.start() - MAX_GREP_TEXT_CHARS / 4);
  return { text: text.slice(start, start + MAX_GREP_TEXT_CHARS).toWellFormed(), truncated: true };
}

function searchPiece(regex: RE2JS, piece: Uint8Array, limit: number): SearchedPiece {
  const text = decoder.decode(piece);
  const matches: SearchedPiece["matches"] = [];
  let line = 0;
  for (let start = 0; start < text.length && matches.length < limit; ) {
    const newline = text.indexOf("\n", start);
    const end = newline < 0 ? text.length : newline;
    const content = text.slice(start, text[end - 1] === "\r" ? end - 1 : end);
    if (regex.test(content)) matches.push({ line, ...excerpt(regex, content) });
    if (newline >= 0) line++;
    start = end + 1;
  }
  return { matches, lineEnds: line };
}

export function searchText(search: Search): SearchedPiece[] | { problem: string } {
  let regex: RE2JS;
  try {
    regex = compile(search);
  } catch (error) {
    return { problem: (error as Error).message };
  }
  let { limit } = search;
  return search.pieces.map((piece) => {
    const searched = searchPiece(regex, piece, limit);
    limit -= searched.matches.length;
    return searched;
  });
}
