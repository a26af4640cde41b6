export interface Token {
  kind: "word" | "string" | "name" | "parameter" | "symbol";
  start: number;
  end: number;
}

// These follow SQLite's tokenizer, to which a BOM between tokens is a space and every other
// character outside ASCII is a letter. Numbers count as words: nothing here tells them apart.
const SPACE = /[ \t\n\f\r\uFEFF][ \t\n\v\f\r\uFEFF]*/y;
const WORD = /[\w\u0080-\uFFFF][\w$\u0080-\uFFFF]*/y;
const PARAMETER = /\?\d*|[:@$#][\w$\u0080-\uFFFF]+/y;
const CLOSING_QUOTES: Record<string, string> = { "'": "'", '"': '"', "`": "`", "[": "]" };

/** The tokens of `sql`, without spaces and comments. An unclosed quote runs to the end. */
export function* tokenize(sql: string): Generator<Token> {
  for (let start = 0; start < sql.length; ) {
    const gap = endOfGap(sql, start);
    if (gap > start) {
      start = gap;
      continue;
    }
    const token = tokenAt(sql, start);
    yield token;
    start = token.end;
  }
}

/** What a token stands for: its text, without quotes. */
export function unquote(sql: string, token: Token): string {
  if (token.kind !== "string" && token.kind !== "name") return sql.slice(token.start, token.end);
  const quote = sql.charAt(token.end - 1);
  return sql.slice(token.start + 1, token.end - 1).replaceAll(quote + quote, quote);
}

/** A bare word in capitals, or a symbol. Anything else, which cannot be a keyword, is "". */
export function keyword(sql: string, token: Token | undefined): string {
  if (token?.kind !== "word" && token?.kind !== "symbol") return "";
  return sql.slice(token.start, token.end).replace(/[a-z]+/g, (text) => text.toUpperCase());
}

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

function tokenAt(sql: string, start: number): Token {
  const first = sql.charAt(start);
  const closing = CLOSING_QUOTES[first];
  if (closing) {
    let end = after(sql, closing, start + 1);
    while (closing !== "]" && sql[end] === closing) end = after(sql, closing, end + 1);
    return { kind: first === "'" ? "string" : "name", start, end };
  }
  const word = endOfMatch(WORD, sql, start);
  if (word > start) return { kind: "word", start, end: word };
  const parameter = endOfMatch(PARAMETER, sql, start);
  if (parameter > start) return { kind: "parameter", start, end: parameter };
  return { kind: "symbol", start, end: start + 1 };
}

function endOfGap(sql: string, start: number): number {
  if (sql.startsWith("--", start)) return after(sql, "\n", start + 2);
  if (sql.startsWith("/*", start)) return after(sql, "*/", start + 2);
  return endOfMatch(SPACE, sql, start);
}

function endOfMatch(pattern: RegExp, sql: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(sql) ? pattern.lastIndex : start;
}

function after(sql: string, text: string, from: number): number {
  const index = sql.indexOf(text, from);
  return index < 0 ? sql.length : index + text.length;
}
