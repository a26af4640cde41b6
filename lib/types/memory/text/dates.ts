import type { Language } from "./languages";
import { splitWords } from "./words";

/** A year, a month of any year, or a day of any year, in UTC: "y2023", "m5", "m5d8". */
export type Period = string;

export function periodsOf(time: number): Period[] {
  const date = new Date(time);
  const month = `m${date.getUTCMonth() + 1}`;
  return [`y${date.getUTCFullYear()}`, month, `${month}d${date.getUTCDate()}`];
}

const monthsByLanguage = new Map<string, Map<string, number>>();

function monthNames(code: string): Map<string, number> {
  const known = monthsByLanguage.get(code);
  if (known) return known;
  const names = new Map<string, number>();
  // Some languages inflect a month's name when a day stands beside it.
  for (const day of [undefined, "numeric"] as const) {
    const format = new Intl.DateTimeFormat(code, { month: "long", day, timeZone: "UTC" });
    for (let month = 1; month <= 12; month++) {
      const parts = format.formatToParts(Date.UTC(2001, month - 1, 15));
      const [name] = splitWords(parts.find((part) => part.type === "month")?.value ?? "");
      if (name && !/\d/.test(name.text)) names.set(name.text, month);
    }
  }
  monthsByLanguage.set(code, names);
  return names;
}

const YEAR = /(?<!\d)(?:19|20)\d\d(?!\d)/g;
const NUMERIC_MONTH = /\d{4}-(\d\d)(?:-(\d\d))?|(\d\d?)\s*[月월]\s*(?:(\d\d?)\s*[日号일])?/g;
const DAY = /^(\d\d?)\p{L}{0,2}$/u;

/**
 * The periods that a query names, as in "in May 2023", "am 8. Mai", "2023-05-08" or "5月8日".
 * `words` are the query's, without its stop words.
 */
export function periodsNamedIn(
  query: string,
  words: string[],
  language: Language | undefined,
): Period[] {
  const periods = new Set(query.match(YEAR)?.map((year) => `y${year}`));
  function add(month: number, day: string | undefined): void {
    periods.add(`m${month}`);
    if (day) periods.add(`m${month}d${Number(day)}`);
  }
  for (const match of query.matchAll(NUMERIC_MONTH)) {
    add(Number(match[1] ?? match[3]), match[2] ?? match[4]);
  }
  const months = monthNames(language?.code ?? "en");
  for (const [index, word] of words.entries()) {
    const month = months.get(word);
    if (!month) continue;
    const beside = [words[index - 1], words[index + 1]];
    add(month, beside.map((other) => DAY.exec(other ?? "")?.[1]).find(Boolean));
  }
  return [...periods];
}
