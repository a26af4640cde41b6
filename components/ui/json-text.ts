// JSON is laid out as text and never parsed into values, so no number is rounded and no key moves.
import { RawJson } from "@/lib/core/json";

const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g;
const STRING_OR_PUNCTUATION = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\}|\[\]|[{}[\],:]/g;
/** Deeper levels are not indented further, or a small value could grow hundreds of times. */
const MAX_INDENT = 16;
const LINE_BREAKS = Array.from({ length: MAX_INDENT + 1 }, (_, depth) => `\n${"  ".repeat(depth)}`);

/** Why a text is not JSON, if it is not. */
export function jsonProblem(text: string): string | undefined {
  try {
    JSON.parse(text);
  } catch (error) {
    return (error as Error).message;
  }
}

/** Valid JSON without its white space. */
export function compactJson(text: string): string {
  return text.replace(STRING_OR_SPACE, "$1");
}

/** Valid JSON with one member on each line. */
export function formatJson(text: string): string {
  let depth = 0;
  function lineBreak(change: number): string {
    depth += change;
    return LINE_BREAKS[Math.min(depth, MAX_INDENT)] as string;
  }
  return compactJson(text).replace(STRING_OR_PUNCTUATION, (token) => {
    if (token === "{" || token === "[") return token + lineBreak(1);
    if (token === "}" || token === "]") return lineBreak(-1) + token;
    if (token === ",") return token + lineBreak(0);
    return token === ":" ? ": " : token;
  });
}

/** What was typed, ready for a request's body. Throws if it is not JSON. */
export function toRawJson(text: string): RawJson {
  const problem = jsonProblem(text);
  if (problem) throw new Error(`This is not valid JSON. ${problem}`);
  return new RawJson(compactJson(text));
}
