import { Pace } from "@/lib/core/pace";
import { LANGUAGES, type Language } from "@/lib/types/memory/text/languages";

/** What ranking needs to know of one indexed memory. */
export interface Document {
  /** Its number in the index, which is reused once the memory is gone. */
  doc: number;
  id: string;
  stamp: string;
  thread: string | null;
  occurredAt: number;
  expiresAt: number | null;
  length: number;
  language: string | null;
  asks: 0 | 1;
  /** The size of its vector; 0 without one. */
  dimensions: number;
}

/** No document has this number, so a chain of neighbours can be followed past its end. */
export const NONE = 0;

/** The indexed memories in process memory, with what ranking reads in arrays by number. */
export class Documents {
  readonly byId = new Map<string, Document>();
  readonly byNumber: (Document | undefined)[] = [undefined];
  readonly lengths: number[] = [0];
  readonly asks: number[] = [0];
  readonly previous: number[] = [NONE];
  readonly next: number[] = [NONE];
  withoutVector = 0;
  private totalLength = 0;
  private readonly free: number[] = [];
  private readonly perLanguage = new Map<string, number>();

  /** Takes in what an earlier run indexed, each thread's documents together and in order. */
  async load(saved: Iterable<Document>): Promise<void> {
    const pace = new Pace();
    let before: Document | undefined;
    for (const document of saved) {
      while (this.byNumber.length <= document.doc) this.grow();
      const follows = document.thread !== null && before?.thread === document.thread;
      this.add(document, (follows && before?.doc) || NONE, NONE);
      before = document;
      if (pace.isTurnOver) await pace.breathe();
    }
    for (let doc = this.byNumber.length - 1; doc > NONE; doc--) {
      if (!this.byNumber[doc]) this.free.push(doc);
    }
  }

  get count(): number {
    return this.byId.size;
  }

  get averageLength(): number {
    return this.totalLength / this.count || 1;
  }

  takeNumber(): number {
    return this.free.pop() ?? this.grow();
  }

  add(document: Document, previous: number, next: number): void {
    this.byId.set(document.id, document);
    this.byNumber[document.doc] = document;
    this.lengths[document.doc] = document.length;
    this.asks[document.doc] = document.asks;
    this.link(previous, document.doc);
    this.link(document.doc, next);
    this.tally(document, 1);
  }

  remove(document: Document): void {
    this.byId.delete(document.id);
    this.byNumber[document.doc] = undefined;
    this.link(this.previous[document.doc] ?? NONE, this.next[document.doc] ?? NONE);
    this.free.push(document.doc);
    this.tally(document, -1);
  }

  languageShares(): Map<Language, number> {
    const total = [...this.perLanguage.values()].reduce((sum, count) => sum + count, 0) || 1;
    return new Map(LANGUAGES.map((each) => [each, (this.perLanguage.get(each.code) ?? 0) / total]));
  }

  private grow(): number {
    for (const column of [this.lengths, this.asks, this.previous, this.next]) column.push(0);
    return this.byNumber.push(undefined) - 1;
  }

  private link(before: number, after: number): void {
    if (before !== NONE) this.next[before] = after;
    if (after !== NONE) this.previous[after] = before;
  }

  private tally({ length, dimensions, language }: Document, change: 1 | -1): void {
    this.totalLength += change * length;
    if (dimensions === 0) this.withoutVector += change;
    if (language) this.perLanguage.set(language, (this.perLanguage.get(language) ?? 0) + change);
  }
}
