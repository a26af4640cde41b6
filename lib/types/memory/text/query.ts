import { MAX_QUERY_WORDS } from "@/lib/core/limits";
import { type Period, periodsNamedIn } from "./dates";
import { detectLanguage, type LanguageShares, languagesOfWord } from "./detect";
import type { Language } from "./languages";
import type { Vocabulary } from "./vocabulary";
import { piecesOf, splitWords, type Word } from "./words";

/** One idea of a query: the indexed words that express it, each with the weight of a match. */
export interface Term {
  forms: Map<string, number>;
  weight: number;
}

export interface Query {
  terms: Term[];
  periods: Period[];
}

/** What the pieces of a Chinese, Japanese or Korean word weigh together, beside the word's 1. */
const PIECES_WEIGHT = 1;

/** Intl.Segmenter joins these particles to the word before them: 我的 is "I" and "of". */
const CHINESE_PARTICLES = /(?<=.)[的了是们吗呢]+$/u;

function isStopWord(word: string, language: Language | undefined): boolean {
  const stopWords = language?.stopWords;
  return Boolean(stopWords?.has(word) || stopWords?.has(word.replace(CHINESE_PARTICLES, "")));
}

/** A stop word means something with a capital in mid-sentence ("Will", "US") or in "may 2023". */
function standsOut(text: string, { start, end }: Word): boolean {
  const midSentence = /^[\p{L}\p{N},] $/u.test(text.slice(Math.max(0, start - 2), start));
  const word = text.slice(start, end);
  return (midSentence && /^\p{Lu}./u.test(word)) || /^may \d/i.test(text.slice(start, end + 2));
}

/** The words less the stop words, unless that would leave none. */
function tellingWords(text: string, words: Word[], language: Language | undefined): Word[] {
  const stops = words.filter((word) => isStopWord(word.text, language) && !standsOut(text, word));
  // One short word is no proof of a language other than English: "hay", "die", "son".
  const lone = stops.length === 1 ? (stops[0]?.text ?? "") : "";
  const isDoubtful = language?.code !== "en" && /^[a-z]{1,4}$/.test(lone);
  const dropped = new Set(isDoubtful || stops.length === words.length ? [] : stops);
  return words.filter((word) => !dropped.has(word));
}

/** Reads any text as a bag of words: nothing in it is an operator. */
export async function parseQuery(
  text: string,
  vocabulary: Vocabulary,
  shares: LanguageShares,
): Promise<Query> {
  const words = splitWords(text);
  const language = detectLanguage(
    words.map((word) => word.text),
    shares,
  );
  const kept = tellingWords(text, words, language).map((word) => word.text);

  const terms = new Map<string, Term>();
  function add(forms: Map<string, number>, weight: number): void {
    const identity = [...forms].flatMap(([form, match]) => (match === 1 ? [form] : []));
    const key = identity.sort().join(" ");
    if (weight > (terms.get(key)?.weight ?? 0)) terms.set(key, { forms, weight });
  }
  for (const word of [...new Set(kept)].slice(0, MAX_QUERY_WORDS)) {
    add(await vocabulary.formsOf(word, languagesOfWord(word, language, shares)), 1);
    const pieces = piecesOf(word).filter((piece) => !isStopWord(piece, language));
    for (const piece of pieces) add(new Map([[piece, 1]]), PIECES_WEIGHT / (pieces.length + 1));
  }
  return { terms: [...terms.values()], periods: periodsNamedIn(text, kept, language) };
}

/** Where a text matches a query, as [start, end) pairs of UTF-16 offsets. */
export function highlightsIn(text: string, query: Query): [number, number][] {
  const forms = new Set(query.terms.flatMap((term) => [...term.forms.keys()]));
  return splitWords(text)
    .filter((word) => forms.has(word.text) || piecesOf(word.text).some((piece) => forms.has(piece)))
    .map((word) => [word.start, word.end]);
}
