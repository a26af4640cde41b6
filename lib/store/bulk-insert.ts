import { sql, type Table } from "drizzle-orm";
import { listOf, positions, type Query, query } from "./query";

/** A few fixed sizes, so that few statements are ever prepared. */
const ROWS_PER_STATEMENT = [64, 16, 4, 1];

type Statement = Query<unknown[], never>;

/** Adds rows to a table in their order, many to a statement. Other columns take their defaults. */
export class BulkInsert<Row> {
  private readonly statements = new Map<number, Statement>();

  /** `fields` says where a row has each column's value. */
  constructor(
    private readonly table: Table,
    private readonly columns: readonly string[],
    private readonly fields = columns as readonly (keyof Row)[],
  ) {}

  /** The statements to run, each with a list of parameters for every run. */
  *plan(rows: readonly Row[]): Generator<[Statement, unknown[][]]> {
    let next = 0;
    for (const size of ROWS_PER_STATEMENT) {
      const runs: unknown[][] = [];
      for (; next + size <= rows.length; next += size) {
        runs.push(this.valuesOf(rows.slice(next, next + size)));
      }
      if (runs.length > 0) yield [this.statementFor(size), runs];
    }
  }

  private valuesOf(rows: Row[]): unknown[] {
    const values: unknown[] = [];
    for (const row of rows) for (const field of this.fields) values.push(row[field]);
    return values;
  }

  private statementFor(size: number): Statement {
    const { table, columns, statements } = this;
    let statement = statements.get(size);
    if (!statement) {
      const rows = Array.from({ length: size }, (_, row) =>
        positions(row * columns.length, columns.length),
      );
      statement = query(
        () => sql`insert into ${table} (${listOf(columns)}) values ${sql.join(rows, sql`, `)}`,
      );
      statements.set(size, statement);
    }
    return statement;
  }
}
