// biome-ignore lint/style/noRestrictedImports: the index is a local cache, and not the store
import type { Database, Statement } from "better-sqlite3";
import type { Ranked } from "./protocol";

interface Table {
  insert: Statement<[bigint, Float32Array]>;
  delete: Statement<[bigint]>;
  nearest: Statement<[Float32Array, number], Ranked>;
  nearestAmong: Statement<[Float32Array, number, string], Ranked>;
}

/** Exact cosine search with sqlite-vec, in one table for each size of vector. */
export class Vectors {
  private readonly tables = new Map<number, Table>();

  constructor(private readonly db: Database) {}

  add(doc: number, vector: Float32Array): void {
    this.table(vector.length).insert.run(BigInt(doc), vector);
  }

  remove(doc: number, dimensions: number): void {
    this.table(dimensions).delete.run(BigInt(doc));
  }

  /** The closest documents, best first, scored by cosine similarity. */
  nearest(vector: Float32Array, count: number, among?: number[]): Ranked[] {
    const exists = this.db.prepare("SELECT 1 FROM sqlite_schema WHERE name = ?");
    if (among?.length === 0 || !exists.get(`vectors_${vector.length}`)) return [];
    const table = this.table(vector.length);
    return among
      ? table.nearestAmong.all(vector, count, JSON.stringify(among))
      : table.nearest.all(vector, count);
  }

  private table(dimensions: number): Table {
    const known = this.tables.get(dimensions);
    if (known) return known;
    const name = `vectors_${dimensions}`;
    // A chunk is allocated whole, and most primitives are small.
    this.db.exec(`CREATE VIRTUAL TABLE IF NOT EXISTS ${name}
      USING vec0(vector float[${dimensions}] distance_metric=cosine, chunk_size=256)`);
    const nearest = `SELECT rowid AS doc, 1 - distance AS score FROM ${name}
      WHERE vector MATCH ? AND k = ?`;
    const table: Table = {
      insert: this.db.prepare(`INSERT INTO ${name} (rowid, vector) VALUES (?, ?)`),
      delete: this.db.prepare(`DELETE FROM ${name} WHERE rowid = ?`),
      nearest: this.db.prepare(nearest),
      nearestAmong: this.db.prepare(`${nearest} AND rowid IN (SELECT value FROM json_each(?))`),
    };
    this.tables.set(dimensions, table);
    return table;
  }
}
