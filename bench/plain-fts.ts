import { stopwords } from "@orama/stopwords/english";
import Sqlite from "better-sqlite3";
import { defer } from "./harness";

const STOP_WORDS = new Set([...stopwords, "a"]);

/**
 * The usual way to search memories with no model: FTS5 with stemming and stop words, here in
 * process and in RAM. The search gives the places in `texts` of its ten best matches.
 */
export function plainFts(texts: string[]): (query: string) => number[] {
  const db = new Sqlite(":memory:");
  defer(() => db.close());
  db.exec("CREATE VIRTUAL TABLE texts USING fts5(text, tokenize='porter unicode61')");
  const insert = db.prepare("INSERT INTO texts (rowid, text) VALUES (?, ?)");
  db.transaction(() => {
    for (const [index, text] of texts.entries()) insert.run(index, text);
  })();
  const select = db
    .prepare<[string], number>("SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY rank LIMIT 10")
    .pluck();
  return (query) => {
    const words = query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const terms = words.filter((word) => !STOP_WORDS.has(word)).map((word) => `"${word}"`);
    return terms.length > 0 ? select.all(terms.join(" OR ")) : [];
  };
}
