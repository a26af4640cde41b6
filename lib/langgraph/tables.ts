import { type Branch, hasCode, type SqlValue } from "@/lib/client";

const PAGE_ROWS = 256;

export interface Statement {
  sql: string;
  params: SqlValue[];
}

export interface Scan<Row> extends Statement {
  /** Columns that together are unique, and never null. */
  order: (keyof Row & string)[];
  descending?: boolean;
  /** How many rows the caller expects to need. */
  expected?: number;
}

function isMissingTable(error: unknown): boolean {
  return hasCode(error, "sql_error") && error.message.includes("no such table");
}

/** Tables that a write makes when they are missing, as they may be again after a restore. */
export class Tables {
  constructor(
    private readonly db: Branch,
    private readonly schema: string[],
  ) {}

  /** One transaction. */
  async write(statements: Statement[]): Promise<void> {
    if (statements.length === 0) return;
    try {
      await this.db.batch(statements);
    } catch (error) {
      if (!isMissingTable(error)) throw error;
      await this.db.batch([...this.schema.map((sql) => ({ sql })), ...statements]);
    }
  }

  /** A query's rows, in pages that shrink until they fit in an answer. */
  async *scan<Row>(scan: Scan<Row>): AsyncGenerator<Row> {
    let size = Math.min(scan.expected || PAGE_ROWS, PAGE_ROWS);
    let last: Row | undefined;
    for (;;) {
      let rows: Row[];
      try {
        rows = await this.#page(scan, size, last);
      } catch (error) {
        if (isMissingTable(error)) return;
        if (!hasCode(error, "payload_too_large") || size === 1) throw error;
        size = Math.ceil(size / 16);
        continue;
      }
      yield* rows;
      if (rows.length < size) return;
      last = rows.at(-1);
      size = Math.min(size * 2, PAGE_ROWS);
    }
  }

  #page<Row>(scan: Scan<Row>, size: number, last: Row | undefined): Promise<Row[]> {
    const { sql, params, order, descending } = scan;
    const after = last ? order.map((column) => last[column] as SqlValue) : [];
    const where = last
      ? `WHERE (${order}) ${descending ? "<" : ">"} (${after.map(() => "?")})`
      : "";
    const sorted = order.map((column) => (descending ? `${column} DESC` : column));
    const paged = `SELECT * FROM (${sql}) ${where} ORDER BY ${sorted} LIMIT ?`;
    return this.db.all<Row>(paged, [...params, ...after, size]);
  }
}
