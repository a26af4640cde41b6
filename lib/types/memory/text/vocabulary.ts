import { Pace } from "@/lib/core/pace";
import type { Language } from "./languages";
import { withoutAccents } from "./words";

/** Words that differ only in a short ending, such as "painter" and "painting", are related. */
const SHARED_START_CHARS = 5;
const ENDING_CHARS = 3;
const RELATED_WEIGHT = 0.5;

type KeysOf = (word: string) => string[];

function stemsOf(language: Language, word: string): string[] {
  if (!language.script.test(word) || /\d/.test(word)) return [];
  // A stemmer needs the accents, but the other side may have been typed without them.
  const spellings = new Set([word, withoutAccents(word)]);
  return [...new Set([...spellings].map((spelling) => withoutAccents(language.stem(spelling))))];
}

function startOf(word: string): string[] {
  return /\d/.test(word) ? [] : [withoutAccents(word).slice(0, SHARED_START_CHARS)];
}

function differOnlyInEnding(a: string, b: string): boolean {
  const shared = Math.max(a.length, b.length) - ENDING_CHARS;
  return a.slice(0, shared) === b.slice(0, shared);
}

/** Words grouped by some key of theirs. */
class Groups {
  private readonly byKey = new Map<string, string[]>();
  private grouped = 0;

  constructor(
    private readonly words: readonly string[],
    private readonly keysOf: KeysOf,
  ) {}

  /** The known words that share a key with this one. */
  async of(word: string): Promise<string[]> {
    const pace = new Pace();
    while (this.grouped < this.words.length) {
      const fresh = this.words[this.grouped++] as string;
      for (const key of this.keysOf(fresh)) {
        const group = this.byKey.get(key);
        if (group) group.push(fresh);
        else this.byKey.set(key, [fresh]);
      }
      if (pace.isTurnOver) await pace.breathe();
    }
    return this.keysOf(word).flatMap((key) => this.byKey.get(key) ?? []);
  }
}

/**
 * The distinct words of a primitive. The index holds words as written, and a query's word is
 * widened here to all its forms. A memory is often too short to tell its language, and this way a
 * wrong guess about it can never make it unfindable.
 */
export class Vocabulary {
  private readonly known = new Set<string>();
  private readonly words: string[] = [];
  private readonly byStart = new Groups(this.words, startOf);
  private readonly byStem = new Map<Language, Groups>();

  add(word: string): void {
    if (this.known.has(word)) return;
    this.known.add(word);
    this.words.push(word);
  }

  /** The forms of a word, each with the weight of a match on it. */
  async formsOf(word: string, languages: Language[]): Promise<Map<string, number>> {
    const forms = new Map<string, number>();
    const plain = withoutAccents(word);
    for (const other of await this.byStart.of(word)) {
      const otherPlain = withoutAccents(other);
      if (otherPlain === plain) forms.set(other, 1);
      else if (differOnlyInEnding(plain, otherPlain)) forms.set(other, RELATED_WEIGHT);
    }
    for (const language of languages) {
      for (const other of await this.stemGroups(language).of(word)) forms.set(other, 1);
    }
    return forms.set(word, 1);
  }

  private stemGroups(language: Language): Groups {
    const groups =
      this.byStem.get(language) ?? new Groups(this.words, (word) => stemsOf(language, word));
    this.byStem.set(language, groups);
    return groups;
  }
}
