import { MAX_DIFF_ROW_BYTES, MAX_DIFF_ROWS } from "@/lib/core/limits";
import { RawJson } from "@/lib/core/raw-json";
import type { RowDifferences } from "@/lib/types/db/schemas";
import type { Connection } from "./connection";
import { cellJson } from "./rows";

/** A table of one of the two attached databases. */
export interface TableSide {
  schema: string;
  name: string;
  hasRowid: boolean;
}

interface Layout {
  /** For a FROM clause. */
  source: string;
  columns: string[];
  /** Empty unless it tells every row apart. */
  primaryKey: string[];
  hasRowid: boolean;
}

type Kind = RowDifferences["data"][number]["change"];

const ROWID_NAMES = ["rowid", "_rowid_", "oid"];

function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

function layoutOf(connection: Connection, { schema, name, hasRowid }: TableSide): Layout {
  const source = `${schema}.${quoted(name)}`;
  const columns = connection
    .prepare("SELECT name, pk FROM pragma_table_xinfo(?, ?) WHERE hidden <> 1")
    .all(name, schema) as [string, bigint][];
  const key = columns
    .filter(([, place]) => place > 0)
    .sort(([, left], [, right]) => Number(left - right))
    .map(([column]) => column);
  // SQLite lets any number of rows have NULL in most primary keys.
  const hasNulls = key.some((column) =>
    connection.row(`SELECT 1 FROM ${source} WHERE ${quoted(column)} IS NULL`),
  );
  const primaryKey = hasNulls ? [] : key;
  return { source, columns: columns.map(([column]) => column), primaryKey, hasRowid };
}

/** A primary key that the sides share, else the rowid. With neither, no rows match. */
function keyOf(sides: Layout[], columns: string[]): string[] {
  const keys = new Set(sides.map(({ primaryKey }) => JSON.stringify(primaryKey)));
  const { primaryKey } = sides[0] as Layout;
  if (keys.size === 1 && primaryKey.length > 0) return primaryKey;
  if (!sides.every(({ hasRowid }) => hasRowid)) return [];
  const taken = columns.map((column) => column.toLowerCase());
  return ROWID_NAMES.filter((name) => !taken.includes(name)).slice(0, 1);
}

/** For each kind of change that there can be, the FROM and WHERE of its rows. */
function clausesOf(
  before: Layout | undefined,
  after: Layout | undefined,
  key: string[],
  cells: [string, string][],
): [Kind, string][] {
  if (!before || !after) {
    return before ? [["removed", `${before.source} b`]] : [["added", `${after?.source} a`]];
  }
  const match = key.map(quoted).map((column) => `a.${column} = b.${column}`);
  const on = match.join(" AND ") || "0";
  // Neither a collation nor 1 = 1.0 may hide a change. A CASE has no limit on its depth.
  const differs = cells.map(
    ([b, a]) => `WHEN ${b} IS NOT ${a} COLLATE BINARY OR typeof(${b}) <> typeof(${a}) THEN 1`,
  );
  const [b, a] = [`${before.source} b`, `${after.source} a`];
  return [
    ["changed", `${a} JOIN ${b} ON ${on} WHERE CASE ${differs.join(" ")} END`],
    ["removed", `${b} WHERE NOT EXISTS (SELECT 1 FROM ${a} WHERE ${on})`],
    ["added", `${a} WHERE NOT EXISTS (SELECT 1 FROM ${b} WHERE ${on})`],
  ];
}

function sizeOf(cell: unknown): number {
  return typeof cell === "string" || Buffer.isBuffer(cell) ? cell.length + 8 : 8;
}

/** Counts every row that differs, and shows the first of them. At least one side must be there. */
export function compareRows(
  connection: Connection,
  tables: [before: TableSide | undefined, after: TableSide | undefined],
): RowDifferences {
  const [before, after] = tables.map((table) => table && layoutOf(connection, table));
  const sides = [after, before].filter((side) => side !== undefined);
  const own = [...new Set(sides.flatMap((side) => side.columns))];
  const key = keyOf(sides, own);
  const columns = [...key.filter((column) => !own.includes(column)), ...own];
  const cellOf = (alias: string, side: Layout | undefined, column: string): string =>
    side?.columns.includes(column) || key.includes(column) ? `${alias}.${quoted(column)}` : "NULL";
  const cells = columns.map((column): [string, string] => [
    cellOf("b", before, column),
    cellOf("a", after, column),
  ]);

  const counts = { added: 0, changed: 0, removed: 0 };
  const data: RowDifferences["data"] = [];
  let bytes = 0;
  for (const [change, clause] of clausesOf(before, after, key, cells)) {
    counts[change] = Number(connection.row(`SELECT count(*) FROM ${clause}`)[0]);
    const limit = Math.min(counts[change], MAX_DIFF_ROWS - data.length);
    if (limit === 0 || bytes > MAX_DIFF_ROW_BYTES) continue;
    const selected = [
      ...(change === "added" ? [] : cells.map(([b]) => b)),
      ...(change === "removed" ? [] : cells.map(([, a]) => a)),
    ];
    const order = key.map((column) => columns.indexOf(column) + 1).join() || "NULL";
    const query = `SELECT ${selected} FROM ${clause} ORDER BY ${order} LIMIT ${limit}`;
    for (const row of connection.prepare(query).iterate() as Iterable<unknown[]>) {
      bytes += row.reduce<number>((sum, cell) => sum + sizeOf(cell), 0);
      if (bytes > MAX_DIFF_ROW_BYTES) break;
      const exact = row.map((cell) => new RawJson(cellJson(cell)));
      data.push({
        change,
        before: change === "added" ? null : exact.slice(0, columns.length),
        after: change === "removed" ? null : exact.slice(-columns.length),
      });
    }
  }
  const truncated = data.length < counts.added + counts.changed + counts.removed;
  return { columns, key, ...counts, data, truncated };
}
