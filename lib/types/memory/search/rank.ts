import type { Query, Term } from "@/lib/types/memory/text/query";
import { type Documents, NONE } from "./documents";
import type { Postings } from "./postings";
import type { Ranked } from "./protocol";

/** BM25's constants, at the values that are usual for short passages. */
const K1 = 0.9;
const B = 0.4;

/** How much of a word's count in a memory is credited to the memories around it. */
const CONTEXT = { twoBefore: 0.15, before: 0.3, after: 0.25, twoAfter: 0.25 };
/** A question is less often what a caller wants than the reply to it. */
const QUESTION = { itself: 0.6, reply: 0.75 };
/** For a memory whose label, such as its speaker, is named in the query. */
const LABEL_FACTOR = 1.5;

/** Numbers by document, with a list of those that are set, so that a pass skips the others. */
class Sums {
  private values = new Float64Array(0);
  private listed = new Int32Array(0);
  private count = 0;
  private used = 0;

  get docs(): Int32Array {
    return this.listed.subarray(0, this.count);
  }

  get(doc: number): number {
    return this.values[doc] ?? 0;
  }

  add(doc: number, value: number): void {
    if (doc === NONE) return;
    const before = this.get(doc);
    if (before === 0) this.listed[this.count++] = doc;
    this.values[doc] = before + value;
  }

  /** Empties it, and makes room for this many documents. */
  reset(size: number): void {
    if (size > this.values.length) {
      this.values = new Float64Array(2 * size);
      this.listed = new Int32Array(2 * size);
    } else if (this.count > 0) {
      this.values.fill(0, 0, this.used);
    }
    this.count = 0;
    this.used = size;
  }
}

/** Ranking never waits, so all searches can share these. */
const scores = new Sums();
const own = new Sums();
const withContext = new Sums();

function rarity(matches: number, total: number): number {
  return Math.log(1 + (total - matches + 0.5) / (matches + 0.5));
}

/** BM25 over each memory together with its neighbours in the thread, which count for less. */
class Scorer {
  readonly labelled: Uint8Array;
  private readonly size: number;

  constructor(
    private readonly documents: Documents,
    private readonly postings: Postings,
  ) {
    this.size = documents.byNumber.length;
    this.labelled = new Uint8Array(this.size);
    scores.reset(this.size);
  }

  addTerm({ forms, weight }: Term): void {
    own.reset(this.size);
    withContext.reset(this.size);
    for (const [form, match] of forms) {
      for (const doc of this.postings.inBody(form)) own.add(doc, match);
    }
    this.spread();
    for (const [form, match] of forms) {
      for (const doc of this.postings.inLabel(form)) {
        own.add(doc, match);
        withContext.add(doc, match);
        if (match * weight === 1) this.labelled[doc] = 1;
      }
    }
    const worth = weight * rarity(own.docs.length, this.documents.count) * (K1 + 1);
    for (const doc of withContext.docs) {
      const count = withContext.get(doc);
      scores.add(doc, (worth * count) / (count + K1));
    }
  }

  /** A date in the query counts as a word of the memories that occurred then. */
  addPeriod(period: string): void {
    const docs = this.postings.withFacet(period);
    // A period that holds most memories tells nothing, and would only pad the answer.
    if (docs.length > this.documents.count / 2) return;
    const worth = rarity(docs.length, this.documents.count);
    for (const doc of docs) scores.add(doc, worth);
  }

  private spread(): void {
    const { lengths, asks, previous, next, averageLength } = this.documents;
    for (const doc of own.docs) {
      const count = own.get(doc) / (1 - B + (B * (lengths[doc] ?? 0)) / averageLength);
      const before = previous[doc] ?? NONE;
      const after = next[doc] ?? NONE;
      const answered = after !== NONE && asks[doc] === 1;
      withContext.add(doc, answered ? count * QUESTION.itself : count);
      withContext.add(after, count * (answered ? QUESTION.reply : CONTEXT.after));
      withContext.add(before, count * CONTEXT.before);
      withContext.add(next[after] ?? NONE, count * CONTEXT.twoAfter);
      withContext.add(previous[before] ?? NONE, count * CONTEXT.twoBefore);
    }
  }
}

/** The best `count` documents that pass, best first. Of equals, the newer comes first. */
export function rankByWords(
  query: Query,
  { documents, postings }: { documents: Documents; postings: Postings },
  passes: (doc: number) => boolean,
  count: number,
): Ranked[] {
  const scorer = new Scorer(documents, postings);
  for (const term of query.terms) scorer.addTerm(term);
  for (const period of query.periods) scorer.addPeriod(period);

  function idOf({ doc }: Ranked): string {
    return documents.byNumber[doc]?.id ?? "";
  }
  function best(ranked: Ranked[]): Ranked[] {
    return ranked.sort((a, b) => b.score - a.score || (idOf(a) < idOf(b) ? 1 : -1)).slice(0, count);
  }
  let kept: Ranked[] = [];
  let floor = 0;
  for (const doc of scores.docs) {
    const score = scores.get(doc) * (scorer.labelled[doc] ? LABEL_FACTOR : 1);
    if (score < floor || !passes(doc)) continue;
    if (kept.push({ doc, score }) < 4 * count) continue;
    kept = best(kept);
    floor = kept.at(-1)?.score ?? 0;
  }
  return best(kept);
}
