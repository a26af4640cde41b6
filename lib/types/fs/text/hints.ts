// Most patterns hold some plain text that every match must have. The built-in engine finds that in
// undecoded bytes many times faster than RE2 could read them.
import type { RE2JS } from "re2js";

/** What RE2 knows to be in every match: a text, all of its parts, or one of them. */
interface Prefilter {
  type: number;
  str: string;
  subs: Prefilter[];
}

const [EXACT, ALL, ANY] = [1, 2, 3];
/** Shorter texts are in most lines anyway. */
const MIN_HINT_CHARS = 2;

function shortest(texts: string[]): number {
  return Math.min(...texts.map(({ length }) => length));
}

function best(choices: string[][]): string[] {
  return choices.reduce((one, other) => (shortest(other) > shortest(one) ? other : one), [""]);
}

/** Every match has one of these. Each is cut where `unsure` could stand for other bytes. */
function textsOf(filter: Prefilter | null, unsure: RegExp): string[] {
  const parts = filter?.subs.map((part) => textsOf(part, unsure)) ?? [];
  if (filter?.type === EXACT) return best(filter.str.split(unsure).map((text) => [text]));
  if (filter?.type === ALL) return best(parts);
  return filter?.type === ANY ? parts.flat() : [""];
}

function bytesPattern(text: string): string {
  return Buffer.from(text).toString("hex").replace(/../g, "\\x$&");
}

/** The two letters outside ASCII that have a case within it: the Kelvin sign and the long s. */
const OTHER_CASES: Record<string, string> = { k: "\u212a", s: "\u017f" };

function anyCasePattern(text: string): string {
  const patterns = Array.from(text.toLowerCase(), (char) => {
    const other = OTHER_CASES[char];
    return other ? `(?:${char}|${bytesPattern(other)})` : bytesPattern(char);
  });
  return patterns.join("");
}

/** Finds, in UTF-8 read as Latin-1, each place near which `regex` might match. */
export function hintFor(regex: RE2JS, ignoreCase: boolean): RegExp | undefined {
  const texts = textsOf(regex.re2().prefilter, ignoreCase ? /\P{ASCII}/u : /\ufffd/);
  if (shortest(texts) < MIN_HINT_CHARS) return undefined;
  const source = texts.map(ignoreCase ? anyCasePattern : bytesPattern).join("|");
  return new RegExp(source, ignoreCase ? "gi" : "g");
}
