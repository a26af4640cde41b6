import { LANGUAGES, type Language } from "./languages";

/** The part of a primitive's memories that is written in each language, from 0 to 1. */
export type LanguageShares = ReadonlyMap<Language, number>;

/** How many stop words in a query it takes to outweigh the language of all the memories. */
const WEIGHT_OF_MEMORIES = 2.5;
const MAIN_LANGUAGE_SHARE = 0.1;

const languagesByStopWord = new Map<string, Language[]>();
for (const language of LANGUAGES) {
  for (const word of language.stopWords) {
    // A lone Latin letter is as likely an initial or a variable.
    if (/^[a-z\d]$/.test(word)) continue;
    languagesByStopWord.set(word, [...(languagesByStopWord.get(word) ?? []), language]);
  }
}

/** The language whose stop words the text uses most, if there is any evidence. */
export function detectLanguage(words: string[], shares?: LanguageShares): Language | undefined {
  const votes = new Map<Language, number>();
  for (const word of words) {
    for (const language of languagesByStopWord.get(word) ?? []) {
      votes.set(language, (votes.get(language) ?? 0) + 1);
    }
  }
  let best: Language | undefined;
  let bestScore = 0;
  for (const language of LANGUAGES) {
    const score = (votes.get(language) ?? 0) + WEIGHT_OF_MEMORIES * (shares?.get(language) ?? 0);
    if (score > bestScore) [best, bestScore] = [language, score];
  }
  return best;
}

/**
 * The languages that a query's word may belong to: the query's own and the main ones of the
 * memories, as far as they use the word's script, or else the first language that does.
 */
export function languagesOfWord(
  word: string,
  ofQuery: Language | undefined,
  shares: LanguageShares,
): Language[] {
  const possible = LANGUAGES.filter((language) => language.script.test(word));
  const likely = possible.filter(
    (language) => language === ofQuery || (shares.get(language) ?? 0) >= MAIN_LANGUAGE_SHARE,
  );
  return likely.length > 0 ? likely : possible.slice(0, 1);
}
