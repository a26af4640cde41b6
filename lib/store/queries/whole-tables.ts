// Reading and filling any table of the schema, so that a backup cannot miss a new one.
import { getTableName, type SQL, sql } from "drizzle-orm";
import { getTableConfig, type SQLiteColumn, type SQLiteTable } from "drizzle-orm/sqlite-core";
import { MIB } from "@/lib/core/limits";
import { BulkInsert } from "@/lib/store/bulk-insert";
import { listOf, positions, type Query, query } from "@/lib/store/query";
import { blobPlace, looseBlobs } from "@/lib/store/schema/history";
import type { Reader, Writer } from "@/lib/store/store";
import { TABLES } from "@/lib/store/tables";

/** Its last row may take a batch over. */
const BATCH = { rows: 10_000, bytes: 2 * MIB };

export type Row = (string | number | Buffer | null)[];
/** A limit, and then the key of the last row so far. */
type Cursor = unknown[];
type Selection<Result> = (tx: Reader, cursor: Cursor) => Promise<Result[]>;

function keyOf(table: SQLiteTable): string[] {
  const { columns, primaryKeys, indexes } = getTableConfig(table);
  const single = columns.find((column) => column.primary);
  const unique = indexes.find(({ config }) => config.unique)?.config;
  const key = single ? [single] : ((primaryKeys[0] ?? unique)?.columns as SQLiteColumn[]);
  return key.map(({ name }) => name);
}

function howManyFit(sizes: number[]): number {
  let bytes = 0;
  const last = sizes.findIndex((size) => {
    bytes += size;
    return bytes >= BATCH.bytes;
  });
  return last < 0 ? sizes.length : last + 1;
}

export class WholeTable {
  readonly name: string;
  readonly columns: string[];
  /** Those that hold bytes. */
  readonly binaryColumns: string[];
  private readonly key: string[];
  private readonly selectSizes: Selection<number>;
  private readonly selectRows: Selection<Row>;

  constructor(private readonly table: SQLiteTable) {
    this.name = getTableName(table);
    this.columns = getTableConfig(table).columns.map(({ name }) => name);
    this.binaryColumns = this.columnsOf("blob");
    this.key = keyOf(table);
    const lengths = this.columnsOf("text", "blob").map(
      (name) => sql` + coalesce(octet_length(${sql.identifier(name)}), 0)`,
    );
    this.selectSizes = this.selection(sql`0${sql.join(lengths)}`, ([size]: [number]) => size);
    this.selectRows = this.selection(listOf(this.columns), (row: Row) => row);
  }

  /** Every row, in batches. Their sizes are asked first, so that large rows come few at a time. */
  async *batches(tx: Reader): AsyncGenerator<Row[]> {
    let after: unknown[] = [];
    for (let limit = BATCH.rows; ; ) {
      const count = howManyFit(await this.selectSizes(tx, [limit, ...after]));
      if (count === 0) return;
      const rows = await this.selectRows(tx, [count, ...after]);
      after = this.key.map((name) => rows.at(-1)?.[this.columns.indexOf(name)]);
      limit = Math.min(2 * count, BATCH.rows);
      yield rows;
    }
  }

  /** Returns a function that adds rows with these columns. The others take their defaults. */
  inserter(columns: readonly string[]): (tx: Writer, rows: Row[]) => Promise<void> {
    const insert = new BulkInsert<Row>(this.table, columns, [...columns.keys()]);
    return async (tx, rows) => {
      for (const [statement, runs] of insert.plan(rows)) await tx.runEach(statement, runs);
    };
  }

  private columnsOf(...types: string[]): string[] {
    const { columns } = getTableConfig(this.table);
    return columns.filter((column) => types.includes(column.getSQLType())).map(({ name }) => name);
  }

  private selection<Result>(what: SQL, decode: (columns: never) => Result): Selection<Result> {
    const key = listOf(this.key);
    const [first, next] = [sql``, sql`where (${key}) > ${positions(1, this.key.length)}`].map(
      (where) =>
        query<Cursor, Result>(
          () => sql`
            select ${what} from ${this.table} ${where} order by ${key} limit ${sql.placeholder("0")}`,
          decode,
        ),
    ) as [Query<Cursor, Result>, Query<Cursor, Result>];
    return (tx, cursor) => tx.all(cursor.length > 1 ? next : first, cursor);
  }
}

/** The table itself, after all that it refers to. */
function withReferences(table: SQLiteTable): SQLiteTable[] {
  const referred = getTableConfig(table).foreignKeys.map((key) => key.reference().foreignTable);
  return [...referred.filter((other) => other !== table).flatMap(withReferences), table];
}

/** These are about one place of blobs, which a restored workspace does not share. */
const LEFT_OUT: SQLiteTable[] = [looseBlobs, blobPlace];

/** What a backup holds, in an order in which it can be inserted. */
export const WORKSPACE_TABLES: WholeTable[] = [...new Set(TABLES.flatMap(withReferences))]
  .filter((table) => !LEFT_OUT.includes(table))
  .map((table) => new WholeTable(table));
