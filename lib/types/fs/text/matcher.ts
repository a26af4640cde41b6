import { RE2JS } from "re2js";
import { hintFor } from "./hints";

export interface Pattern {
  pattern: string;
  ignoreCase: boolean;
  isLiteral: boolean;
}

const SPECIAL = /[\\^$.*+?()[\]{}|]/g;

export interface Matcher {
  test(text: string): boolean;
  /** The first match. It is far slower than `test`. */
  find(text: string): { start: number; end: number } | undefined;
  /** Without anchors, a text that does not match has no line that does. */
  isAnchored: boolean;
  hint: RegExp | undefined;
}

function matcherFor({ pattern, ignoreCase, isLiteral }: Pattern): Matcher {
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

export function compile(search: Pattern): Matcher {
  const id = JSON.stringify([search.pattern, search.ignoreCase, search.isLiteral]);
  if (latest?.id !== id) latest = { id, matcher: matcherFor(search) };
  return latest.matcher;
}
