// JSON is laid out as text and never parsed into values, so no number is rounded and no key moves.
import { printParseErrorCode, visit } from "jsonc-parser";
import { RawJson } from "@/lib/core/json";

const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g;
const STRING_OR_PUNCTUATION = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\}|\[\]|[{}[\],:]/g;
/** Deeper levels are not indented further, or a small value could grow hundreds of times. */
const MAX_INDENT = 16;
const LINE_BREAKS = Array.from({ length: MAX_INDENT + 1 }, (_, depth) => `\n${"  ".repeat(depth)}`);

interface JsonFault {
  from: number;
  to: number;
  message: string;
}

/** The first reason why a text is not JSON, if it is not. */
export function jsonFault(text: string): JsonFault | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    // JSON.parse is the quick judge, but often does not say where the fault is.
    return locateFault(text) ?? { from: 0, to: 0, message: (error as Error).message };
  }
}

function locateFault(text: string): JsonFault | undefined {
  let first: JsonFault | undefined;
  try {
    visit(
      text,
      {
        onError: (code, from, length, line, column) => {
          const reason = printParseErrorCode(code)
            .replace(/\B[A-Z]/g, " $&")
            .toLowerCase();
          const message = `${reason} at line ${line + 1}, column ${column + 1}`;
          first ??= { from, to: from + length, message };
        },
      },
      { disallowComments: true },
    );
  } catch {
    // Thousands of open brackets overflow this parser's stack.
  }
  return first;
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
  const fault = jsonFault(text);
  if (fault) throw new Error(`This is not valid JSON: ${fault.message}.`);
  return new RawJson(compactJson(text));
}
