/** A word in lower case, with its place in the original text in UTF-16 code units. */
export interface Word {
  text: string;
  start: number;
  end: number;
}

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:['’]t(?!\p{L}))?|\p{Extended_Pictographic}/giu;
const NOT_PART_OF_A_WORD = /[^\p{L}\p{N}\p{M}\p{Extended_Pictographic}]/gu;
const PLAIN = /^[a-z\d]+$/i;
const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/u;
const MAX_WORD_CHARS = 128;

/** Intl.Segmenter takes quadratic time on Node 20, so it gets a long run in parts. */
const SEGMENTER_INPUT = /.{1,500}/gu;
const segmenter = new Intl.Segmenter("en", { granularity: "word" });

function toWord(written: string, start: number): Word {
  const text = PLAIN.test(written)
    ? written
    : written.normalize("NFKC").replace(NOT_PART_OF_A_WORD, "");
  return { text: text.toLowerCase().slice(0, MAX_WORD_CHARS), start, end: start + written.length };
}

export function splitWords(text: string): Word[] {
  const words: Word[] = [];
  for (const run of text.matchAll(WORD)) {
    if (!UNSPACED.test(run[0])) {
      words.push(toWord(run[0], run.index));
      continue;
    }
    for (const part of run[0].matchAll(SEGMENTER_INPUT)) {
      for (const { segment, index } of segmenter.segment(part[0])) {
        words.push(toWord(segment, run.index + part.index + index));
      }
    }
  }
  return words.filter((word) => word.text !== "");
}

const SYLLABIC = /[\p{sc=Han}\p{sc=Kana}\p{sc=Hang}]/u;
const HAN = /\p{sc=Han}/u;
const HANGUL = /\p{sc=Hang}/u;

/**
 * The parts by which a Chinese, Japanese or Korean word is also found. They stand in for a stemmer,
 * and bridge the cases where a query and a memory are cut into words at different places.
 */
export function piecesOf(word: string): string[] {
  if (!SYLLABIC.test(word)) return [];
  const chars = [...word];
  const pairs = chars.slice(1).map((char, index) => chars[index] + char);
  const singles = chars.filter((char, index) => HAN.test(char) || (!index && HANGUL.test(char)));
  return [...pairs, ...singles].filter((piece) => piece !== word);
}

/** Latin, Greek and Cyrillic accents, and the optional vowel signs of Hebrew and Arabic. */
const ACCENTS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]/g;
const UNACCENTED: Record<string, string> = { ß: "ss", ø: "o", ł: "l", ı: "i", đ: "d", œ: "oe" };

/** The word as someone in a hurry would type it. */
export function withoutAccents(word: string): string {
  if (PLAIN.test(word)) return word;
  return word
    .normalize("NFD")
    .replace(ACCENTS, "")
    .replace(/[ßøłıđœ]/g, (letter) => UNACCENTED[letter] ?? letter)
    .normalize("NFC");
}
