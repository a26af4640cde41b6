import {
  BaseStore,
  type GetOperation,
  type IndexConfig,
  type Item,
  type ListNamespacesOperation,
  type MatchCondition,
  type Operation,
  type OperationResults,
  type PutOperation,
  type SearchItem,
  type SearchOperation,
  validateNamespace,
} from "@langchain/langgraph-checkpoint";
import type { Branch } from "@/lib/client";
import { invalid, utf8 } from "@/lib/client/encode";
import { checkName, checkSize } from "./checks";
import { type Embedded, embed, scorerOf } from "./embeddings";
import { matcherOf } from "./filter";
import { type Statement, Tables } from "./tables";

const SCHEMA = `CREATE TABLE IF NOT EXISTS langgraph_items (
  namespace TEXT NOT NULL, key TEXT NOT NULL,
  created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, value TEXT NOT NULL,
  dims INTEGER NOT NULL, vectors BLOB NOT NULL,
  PRIMARY KEY (namespace, key))`;
const UPSERT = `INSERT INTO langgraph_items VALUES (?1, ?2, ?3, ?3, CAST(?4 AS TEXT), ?5, ?6)
  ON CONFLICT DO UPDATE SET updated_at = ?3, value = excluded.value, dims = ?5, vectors = ?6`;

/** Below any cosine. */
const UNSCORED = -2;

interface Row extends Embedded {
  namespace: string;
  key: string;
  created_at: number;
  updated_at: number;
  value: Uint8Array;
}

/** What follows a `WHERE`. */
type Condition = Statement;

/** Each label ends with a dot, which no label holds, so "acme." is no prefix of "acme-corp.". */
function encodeNamespace(labels: string[]): string {
  validateNamespace(labels, { allowEmpty: true, allowReservedRoot: true });
  return checkName("namespace", labels.map((label) => `${label}.`).join(""));
}

function decodeNamespace(namespace: string): string[] {
  return namespace.split(".").slice(0, -1);
}

function under(prefix: string[]): Condition {
  if (prefix.length === 0) return { sql: "true", params: [] };
  const start = encodeNamespace(prefix);
  // "/" is the character after ".".
  return { sql: "namespace >= ? AND namespace < ?", params: [start, `${start.slice(0, -1)}/`] };
}

function at({ namespace, key }: GetOperation): Condition {
  const params = [encodeNamespace(namespace), checkName("key", key)];
  return { sql: "namespace = ? AND key = ?", params };
}

function writeOf(put: PutOperation, { dims, vectors }: Embedded): Statement {
  const { sql, params } = at(put);
  if (put.value === null) return { sql: `DELETE FROM langgraph_items WHERE ${sql}`, params };
  if (put.value === undefined) throw invalid("value", "must be an object, or null to delete");
  const value = utf8.encode(JSON.stringify(put.value));
  checkSize(`item "${put.key}"`, value.length + vectors.length);
  return { sql: UPSERT, params: [...params, Date.now(), value, dims, vectors] };
}

function itemOf(row: Row): Item {
  return {
    namespace: decodeNamespace(row.namespace),
    key: row.key,
    value: JSON.parse(new TextDecoder().decode(row.value)),
    createdAt: new Date(row.created_at),
    updatedAt: new Date(row.updated_at),
  };
}

function best(items: SearchItem[], count: number): SearchItem[] {
  return items.sort((a, b) => (b.score ?? UNSCORED) - (a.score ?? UNSCORED)).slice(0, count);
}

function meets(labels: string[], { matchType, path }: MatchCondition): boolean {
  if (path.length > labels.length) return false;
  const start = matchType === "prefix" ? 0 : labels.length - path.length;
  return path.every((label, index) => label === "*" || label === labels[start + index]);
}

/** Keeps a graph's long-term memory in a `db` primitive. */
export class PrimitivesStore extends BaseStore {
  readonly #tables: Tables;
  readonly #index: IndexConfig | undefined;

  constructor(db: Branch, { index }: { index?: IndexConfig } = {}) {
    super();
    this.#index = index;
    this.#tables = new Tables(db, [SCHEMA]);
  }

  /** As in LangGraph's own store, the reads come first. The writes are one transaction. */
  async batch<Batch extends Operation[]>(operations: Batch): Promise<OperationResults<Batch>> {
    const puts = operations.filter((each): each is PutOperation => "value" in each);
    const embedded = await embed(puts, this.#index);
    const writes = puts.map((put, index) => writeOf(put, embedded[index] as Embedded));
    const results = await Promise.all(operations.map((each) => this.#read(each)));
    await this.#tables.write(writes);
    return results as OperationResults<Batch>;
  }

  async #read(operation: Operation): Promise<unknown> {
    if ("value" in operation) return undefined;
    if ("namespacePrefix" in operation) return this.#search(operation);
    if (!("key" in operation)) return this.#namespaces(operation);
    for await (const row of this.#rows(at(operation))) return itemOf(row);
    return null;
  }

  #rows({ sql, params }: Condition, expected?: number, ranking = false): AsyncGenerator<Row> {
    return this.#tables.scan<Row>({
      sql: `SELECT namespace, key, created_at, updated_at, CAST(value AS BLOB) AS value,
        dims, ${ranking ? "vectors" : "x''"} AS vectors FROM langgraph_items WHERE ${sql}`,
      params,
      order: ["namespace", "key"],
      expected,
    });
  }

  async #search(search: SearchOperation): Promise<SearchItem[]> {
    const { namespacePrefix, filter, query, offset = 0, limit = 10 } = search;
    const matches = matcherOf(filter);
    const score = query ? await scorerOf(query, this.#index) : undefined;
    const end = offset + limit;
    let found: SearchItem[] = [];
    for await (const row of this.#rows(under(namespacePrefix), score ? undefined : end, !!score)) {
      const item = itemOf(row);
      if (!matches(item.value)) continue;
      found.push(score ? { ...item, score: score(row) } : item);
      if (!score && found.length >= end) break;
      if (found.length > 2 * end) found = best(found, end);
    }
    return best(found, end).slice(offset);
  }

  async #namespaces(list: ListNamespacesOperation): Promise<string[][]> {
    const { matchConditions = [], maxDepth, offset, limit } = list;
    const prefix = matchConditions.find(({ matchType }) => matchType === "prefix")?.path ?? [];
    const { sql, params } = under(prefix.slice(0, [...prefix, "*"].indexOf("*")));
    const rows = this.#tables.scan<Pick<Row, "namespace">>({
      sql: `SELECT DISTINCT namespace FROM langgraph_items WHERE ${sql}`,
      params,
      order: ["namespace"],
    });
    const found = new Set<string>();
    for await (const { namespace } of rows) {
      const labels = decodeNamespace(namespace);
      if (!matchConditions.every((condition) => meets(labels, condition))) continue;
      if (found.add(encodeNamespace(labels.slice(0, maxDepth))).size >= offset + limit) break;
    }
    return [...found].slice(offset, offset + limit).map(decodeNamespace);
  }
}
