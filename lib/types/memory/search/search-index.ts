// biome-ignore lint/style/noRestrictedImports: the index is a local cache, and not the store
import Sqlite, { type Database, type Statement } from "better-sqlite3";
import { load as loadVectorSearch } from "sqlite-vec";
import { Pace } from "@/lib/core/pace";
import { isUnconditional, isWithin } from "@/lib/types/memory/facets";
import { analyse } from "@/lib/types/memory/text/analyse";
import { periodsOf } from "@/lib/types/memory/text/dates";
import { highlightsIn, parseQuery, type Query } from "@/lib/types/memory/text/query";
import { type Document, Documents, NONE } from "./documents";
import { FUSION_DEPTH, fuse } from "./fusion";
import { POSTINGS_SCHEMA, Postings } from "./postings";
import type { Conditions, Found, IndexEntry, Listing, Ranked, Search } from "./protocol";
import { rankByWords } from "./rank";
import { Vectors } from "./vectors";

const SCHEMA = `
  CREATE TABLE state (edition TEXT NOT NULL, position TEXT);
  CREATE TABLE documents (
    doc INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL, thread TEXT,
    occurredAt INTEGER NOT NULL, expiresAt INTEGER, length INTEGER NOT NULL, language TEXT,
    asks INTEGER NOT NULL, dimensions INTEGER NOT NULL
  );
  CREATE INDEX thread_order ON documents (thread, id) WHERE thread IS NOT NULL;
  CREATE INDEX expiry ON documents (expiresAt) WHERE expiresAt IS NOT NULL;
  ${POSTINGS_SCHEMA}
`;

/** Raise this with any change to the schema or to what `analyse` returns. */
const FORMAT = 1;

function prepareFile(db: Database, edition: string): void {
  loadVectorSearch(db);
  // A power cut may lose the last commits, and the position with them. That is only staleness.
  db.pragma("journal_mode = WAL");
  db.pragma("synchronous = NORMAL");
  db.transaction(() => {
    if (db.prepare("SELECT 1 FROM sqlite_schema").get()) return;
    db.exec(SCHEMA);
    db.prepare("INSERT INTO state (edition) VALUES (?)").run(edition);
  })();
  const found = db.prepare("SELECT edition FROM state").pluck().get();
  if (found !== edition) throw new Error(`The index is of edition ${found}, not ${edition}.`);
}

/** In two parts, so that neither has to be sorted. */
function* savedDocuments(db: Database): Generator<Document> {
  for (const part of ["thread IS NULL", "thread IS NOT NULL ORDER BY thread, id"]) {
    yield* db.prepare<[], Document>(`SELECT * FROM documents WHERE ${part}`).iterate();
  }
}

/**
 * The search index of one primitive: one SQLite file. It takes one call at a time, and long ones
 * let other indexes' calls in. After any error it must be thrown away.
 */
export class SearchIndex {
  readonly documents = new Documents();
  readonly postings: Postings;
  private readonly db: Database;
  private readonly vectors: Vectors;
  private readonly sql: {
    insert: Statement<[Document]>;
    delete: Statement<[number]>;
    before: Statement<[string, string], number>;
    after: Statement<[string, string], number>;
    between: Statement<[string, string], string>;
    newest: Statement<[], number>;
    expired: Statement<[number], string>;
    position: Statement<[], string | null>;
    setPosition: Statement<[string | null]>;
  };

  /** Throws if the file is damaged, or was built by another format or for another model. */
  static async open(path: string, model: string): Promise<SearchIndex> {
    const db = new Sqlite(path);
    try {
      prepareFile(db, `${FORMAT} ${process.versions.icu} ${model}`);
      const index = new SearchIndex(db);
      await index.documents.load(savedDocuments(db));
      await index.postings.load();
      return index;
    } catch (error) {
      db.close();
      throw error;
    }
  }

  private constructor(db: Database) {
    function column<Input extends unknown[], Value>(source: string): Statement<Input, Value> {
      return db.prepare(source).pluck() as Statement<Input, Value>;
    }
    this.db = db;
    this.postings = new Postings(db);
    this.vectors = new Vectors(db);
    this.sql = {
      insert: db.prepare(`INSERT INTO documents VALUES (@doc, @id, @stamp, @thread, @occurredAt,
        @expiresAt, @length, @language, @asks, @dimensions)`),
      delete: db.prepare("DELETE FROM documents WHERE doc = ?"),
      before: column("SELECT doc FROM documents WHERE thread = ? AND id < ? ORDER BY id DESC"),
      after: column("SELECT doc FROM documents WHERE thread = ? AND id > ? ORDER BY id"),
      between: column("SELECT id FROM documents WHERE id >= ? AND id < ?"),
      newest: column("SELECT doc FROM documents ORDER BY id DESC"),
      expired: column("SELECT id FROM documents WHERE expiresAt <= ? LIMIT 200"),
      position: column("SELECT position FROM state"),
      setPosition: db.prepare("UPDATE state SET position = ?"),
    };
  }

  /** The state of the primitive that the index mirrors, or null if it is new. */
  position(): string | null {
    return this.sql.position.get() ?? null;
  }

  /** Adds or replaces entries, removes others and sets the position, all or nothing. */
  apply(entries: IndexEntry[], removed: string[], position: string | null): void {
    this.db.transaction(() => {
      for (const id of removed) this.remove(id);
      for (const entry of entries) this.remove(entry.id);
      for (const entry of entries) this.add(entry);
      this.sql.setPosition.run(position);
    })();
  }

  /** The ids in a range that the index lacks, holds in another version, or should not hold. */
  compare({ start, end, stamps }: Listing): string[] {
    const { byId } = this.documents;
    const ids = new Set([...stamps.keys(), ...this.sql.between.all(start, end)]);
    return [...ids].filter((id) => byId.get(id)?.stamp !== stamps.get(id));
  }

  async search(search: Search): Promise<Found> {
    // Time only goes forward, so what has expired is gone for good.
    const pace = new Pace();
    for (;;) {
      const expired = this.sql.expired.all(search.now);
      if (expired.length === 0) break;
      this.apply([], expired, this.position());
      await pace.breathe();
    }

    const query = search.query === undefined ? undefined : await this.parse(search.query);
    const [mode, ranked] = this.rank(query, search);
    const hits = ranked
      .slice(0, search.limit)
      .map(({ doc, score }) => ({ id: this.documents.byNumber[doc]?.id ?? "", score }));
    return { hits, mode, withoutVector: this.documents.withoutVector };
  }

  async highlights(query: string, texts: string[]): Promise<[number, number][][]> {
    const parsed = await this.parse(query);
    const pace = new Pace();
    const found: [number, number][][] = [];
    for (const text of texts) {
      found.push(highlightsIn(text, parsed));
      await pace.breathe();
    }
    return found;
  }

  /** Leaves the file complete in itself, so that it can be copied. */
  checkpoint(): void {
    this.db.pragma("wal_checkpoint(TRUNCATE)");
  }

  close(): void {
    this.db.close();
  }

  private rank(
    query: Query | undefined,
    { vector, conditions, limit }: Search,
  ): [Found["mode"], Ranked[]] {
    const filter = this.testFor(conditions);
    const passes = filter ?? (() => true);
    const among = vector && filter && [...this.documents.byNumber.keys()].filter(filter);
    if (query === undefined) {
      if (vector) return ["vectors", this.vectors.nearest(vector, limit, among)];
      return ["recent", this.newest(passes, limit)];
    }
    const byVector = vector ? this.vectors.nearest(vector, FUSION_DEPTH, among) : [];
    const byWords = rankByWords(query, this, passes, vector ? FUSION_DEPTH : limit);
    return byVector.length > 0 ? ["hybrid", fuse(byWords, byVector)] : ["words", byWords];
  }

  private newest(passes: (doc: number) => boolean, count: number): Ranked[] {
    const ranked: Ranked[] = [];
    for (const doc of this.sql.newest.iterate()) {
      if (passes(doc) && ranked.push({ doc, score: 0 }) === count) break;
    }
    return ranked;
  }

  private parse(query: string): Promise<Query> {
    return parseQuery(query, this.postings.vocabulary, this.documents.languageShares());
  }

  /** Undefined if every document passes. */
  private testFor(conditions: Conditions): ((doc: number) => boolean) | undefined {
    if (isUnconditional(conditions)) return undefined;
    const { facets } = conditions;
    const { byNumber } = this.documents;
    const met = new Uint32Array(byNumber.length);
    for (const [index, facet] of facets.entries()) {
      for (const doc of this.postings.withFacet(facet))
        if (met[doc] === index) met[doc] = index + 1;
    }
    return (doc) => {
      const at = met[doc] === facets.length ? byNumber[doc]?.occurredAt : undefined;
      return at !== undefined && isWithin(at, conditions);
    };
  }

  private add({
    id,
    stamp,
    text,
    thread,
    occurredAt,
    expiresAt,
    facets,
    vector,
  }: IndexEntry): void {
    const analysis = analyse(text);
    const document: Document = {
      doc: this.documents.takeNumber(),
      id,
      stamp,
      thread,
      occurredAt,
      expiresAt,
      length: analysis.length,
      language: analysis.language,
      asks: analysis.asks ? 1 : 0,
      dimensions: vector?.length ?? 0,
    };
    const before = thread === null ? NONE : (this.sql.before.get(thread, id) ?? NONE);
    const after = thread === null ? NONE : (this.sql.after.get(thread, id) ?? NONE);
    this.sql.insert.run(document);
    this.documents.add(document, before, after);
    this.postings.add(document.doc, analysis, [...facets, ...periodsOf(occurredAt)]);
    if (vector) this.vectors.add(document.doc, vector);
  }

  private remove(id: string): void {
    const document = this.documents.byId.get(id);
    if (!document) return;
    this.sql.delete.run(document.doc);
    this.documents.remove(document);
    this.postings.remove(document.doc);
    if (document.dimensions > 0) this.vectors.remove(document.doc, document.dimensions);
  }
}
