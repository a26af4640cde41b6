import { hash } from "node:crypto";
// biome-ignore lint/style/noRestrictedImports: the index is a local cache, and not the store
import type { Database, Statement } from "better-sqlite3";
import { Pace } from "@/lib/core/pace";
import type { Analysis } from "@/lib/types/memory/text/analyse";
import { Vocabulary } from "@/lib/types/memory/text/vocabulary";

/**
 * Text arrives already cut into words, so FTS5's `ascii` tokenizer only has to split at spaces.
 * Its own ranking is not used: it cannot see neighbours, and takes 30 ms for a word in 50,000 rows.
 */
export const POSTINGS_SCHEMA = `
  CREATE VIRTUAL TABLE words USING fts5(tokens, content='', contentless_delete=1, tokenize=ascii);
  CREATE VIRTUAL TABLE occurrences USING fts5vocab(words, instance);
  CREATE VIRTUAL TABLE distinct_words USING fts5vocab(words, row);
`;

/** No word holds these signs, so the three kinds of token cannot meet. */
const LABEL = "¦";
const FACET = "§";

function facetToken(facet: string): string {
  return FACET + hash("sha256", facet).slice(0, 32);
}

/** Shorter lists are as quick to read again. */
const CACHED_FROM_OCCURRENCES = 200;

/** Which documents hold a token. A list names a document once for each occurrence. */
export class Postings {
  readonly vocabulary = new Vocabulary();
  private readonly insert: Statement<[number, string]>;
  private readonly delete: Statement<[number]>;
  private readonly select: Statement<[string], string>;
  private readonly cached = new Map<string, number[]>();
  /** Documents that are gone, but still in cached lists. */
  private readonly removed: number[] = [];

  constructor(private readonly db: Database) {
    this.insert = db.prepare("INSERT INTO words (rowid, tokens) VALUES (?, ?)");
    this.delete = db.prepare("DELETE FROM words WHERE rowid = ?");
    this.select = db
      .prepare<[string], string>("SELECT json_group_array(doc) FROM occurrences WHERE term = ?")
      .pluck();
  }

  add(doc: number, { body, label }: Analysis, facets: string[]): void {
    const tokens = body.concat(
      label.map((word) => LABEL + word),
      facets.map(facetToken),
    );
    this.purgeCache();
    this.insert.run(doc, tokens.join(" "));
    if (this.cached.size > 0) for (const token of tokens) this.cached.get(token)?.push(doc);
    for (const word of body.concat(label)) this.vocabulary.add(word);
  }

  remove(doc: number): void {
    this.delete.run(doc);
    if (this.cached.size > 0) this.removed.push(doc);
  }

  /** Takes in the words that an earlier run indexed. */
  async load(): Promise<void> {
    const pace = new Pace();
    const tokens = this.db.prepare<[], string>("SELECT term FROM distinct_words").pluck();
    for (const token of tokens.iterate()) {
      if (!token.startsWith(FACET)) this.vocabulary.add(token.replace(LABEL, ""));
      if (pace.isTurnOver) await pace.breathe();
    }
  }

  inBody(word: string): number[] {
    this.purgeCache();
    const cached = this.cached.get(word);
    if (cached) return cached;
    const docs: number[] = JSON.parse(this.select.get(word) ?? "[]");
    if (docs.length >= CACHED_FROM_OCCURRENCES) this.cached.set(word, docs);
    return docs;
  }

  inLabel(word: string): number[] {
    return this.inBody(LABEL + word);
  }

  withFacet(facet: string): number[] {
    return this.inBody(facetToken(facet));
  }

  /** The index does not keep a document's words, so every list is checked, once for a whole batch. */
  private purgeCache(): void {
    if (this.removed.length === 0) return;
    const isRemoved = new Uint8Array(this.removed.reduce((a, b) => Math.max(a, b)) + 1);
    for (const doc of this.removed.splice(0)) isRemoved[doc] = 1;
    for (const docs of this.cached.values()) {
      let kept = 0;
      for (const doc of docs) if (doc >= isRemoved.length || !isRemoved[doc]) docs[kept++] = doc;
      docs.length = kept;
    }
  }
}
