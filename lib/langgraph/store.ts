import {
  BaseStore,
  type GetOperation,
  type Item,
  type ListNamespacesOperation,
  type MatchCondition,
  type Operation,
  type OperationResults,
  type PutOperation,
  type SearchOperation,
  validateNamespace,
} from "@langchain/langgraph-checkpoint";
import type { Branch } from "@/lib/client";
import { invalid, utf8 } from "@/lib/client/encode";
import { matcherOf } from "./filter";
import { checkName, checkSize, type Statement, Tables } from "./tables";

const SCHEMA = `CREATE TABLE IF NOT EXISTS langgraph_items (
  namespace TEXT NOT NULL, key TEXT NOT NULL,
  created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, value TEXT NOT NULL,
  PRIMARY KEY (namespace, key))`;
const UPSERT = `INSERT INTO langgraph_items VALUES (?1, ?2, ?3, ?3, CAST(?4 AS TEXT))
  ON CONFLICT DO UPDATE SET updated_at = excluded.updated_at, value = excluded.value`;

interface Row {
  namespace: string;
  key: string;
  created_at: number;
  updated_at: number;
  value: Uint8Array;
}

/** Each label ends with a dot, which no label holds, so "acme." is no prefix of "acme-corp.". */
function encodeNamespace(labels: string[]): string {
  validateNamespace(labels, { allowEmpty: true, allowReservedRoot: true });
  return checkName("namespace", labels.map((label) => `${label}.`).join(""));
}

function decodeNamespace(namespace: string): string[] {
  return namespace.split(".").slice(0, -1);
}

function under(prefix: string[]): Statement {
  if (prefix.length === 0) return { sql: "true", params: [] };
  const start = encodeNamespace(prefix);
  // "/" is the character after ".".
  return { sql: "namespace >= ? AND namespace < ?", params: [start, `${start.slice(0, -1)}/`] };
}

function at({ namespace, key }: GetOperation): Statement {
  const params = [encodeNamespace(namespace), checkName("key", key)];
  return { sql: "namespace = ? AND key = ?", params };
}

function writeOf(put: PutOperation): Statement {
  const { sql, params } = at(put);
  if (put.value === null) return { sql: `DELETE FROM langgraph_items WHERE ${sql}`, params };
  if (put.value === undefined) throw invalid("value", "must be an object, or null to delete");
  const value = checkSize(`item "${put.key}"`, utf8.encode(JSON.stringify(put.value)));
  return { sql: UPSERT, params: [...params, Date.now(), value] };
}

function meets(labels: string[], { matchType, path }: MatchCondition): boolean {
  if (path.length > labels.length) return false;
  const start = matchType === "prefix" ? 0 : labels.length - path.length;
  return path.every((label, index) => label === "*" || label === labels[start + index]);
}

/** Keeps a graph's long-term memory in a `db` primitive. */
export class PrimitivesStore extends BaseStore {
  readonly #tables: Tables;

  constructor(db: Branch) {
    super();
    this.#tables = new Tables(db, [SCHEMA]);
  }

  /** As in LangGraph's own store, the reads come first. The writes are one transaction. */
  async batch<Batch extends Operation[]>(operations: Batch): Promise<OperationResults<Batch>> {
    const writes = operations.flatMap((each) => ("value" in each ? [writeOf(each)] : []));
    const results = await Promise.all(operations.map((each) => this.#read(each)));
    await this.#tables.write(writes);
    return results as OperationResults<Batch>;
  }

  async #read(operation: Operation): Promise<unknown> {
    if ("value" in operation) return undefined;
    if ("namespacePrefix" in operation) return this.#search(operation);
    if (!("key" in operation)) return this.#namespaces(operation);
    for await (const item of this.#items(at(operation))) return item;
    return null;
  }

  async *#items({ sql, params }: Statement, expected?: number): AsyncGenerator<Item> {
    const rows = this.#tables.scan<Row>({
      sql: `SELECT namespace, key, created_at, updated_at, CAST(value AS BLOB) AS value
        FROM langgraph_items WHERE ${sql}`,
      params,
      order: ["namespace", "key"],
      expected,
    });
    for await (const row of rows) {
      yield {
        namespace: decodeNamespace(row.namespace),
        key: row.key,
        value: JSON.parse(new TextDecoder().decode(row.value)),
        createdAt: new Date(row.created_at),
        updatedAt: new Date(row.updated_at),
      };
    }
  }

  async #search(search: SearchOperation): Promise<Item[]> {
    const { namespacePrefix, filter, query, offset = 0, limit = 10 } = search;
    if (query) throw invalid("query", "this store cannot rank by meaning; use a memory primitive");
    const matches = matcherOf(filter);
    const end = offset + limit;
    const found: Item[] = [];
    for await (const item of this.#items(under(namespacePrefix), end)) {
      if (matches(item.value) && found.push(item) >= end) break;
    }
    return found.slice(offset, end);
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
