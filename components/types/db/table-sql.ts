// The table browser's statements. Names are quoted and values are parameters.
import { quoteName } from "@/lib/core/sql-tokens";
import type { TableInfo } from "@/lib/types/db/schemas";
import { type Cell, isNumberText } from "./cells";
import type { Statement } from "./requests";

const PAGE_ROWS = { min: 30, max: 200 };
const PAGE_CELLS = 20_000;
export const PREVIEW_CHARS = 200;

export const OPERATORS = ["contains", "=", "≠", "<", ">", "is NULL", "is not NULL"] as const;
export type Operator = (typeof OPERATORS)[number];

export interface Browse {
  /** Empty for any column. */
  column: string;
  operator: Operator;
  value: string;
  sort: string;
  descending: boolean;
}

/** Columns by name, and the values to give them. */
export type Values = [column: string, value: Cell][];

export function takesValue(operator: Operator): boolean {
  return !operator.endsWith("NULL");
}

export function isFiltered({ operator, value }: Browse): boolean {
  return value !== "" || !takesValue(operator);
}

/** The expressions that tell a row from the others. A view has none, and cannot be edited. */
export function keyOf(table: TableInfo): string[] {
  if (table.type === "view") return [];
  if (table.without_rowid) {
    const key = table.columns.filter((column) => column.primary_key > 0);
    return key.sort((a, b) => a.primary_key - b.primary_key).map(({ name }) => quoteName(name));
  }
  const taken = table.columns.map(({ name }) => name.toLowerCase());
  return ["rowid", "_rowid_", "oid"].filter((alias) => !taken.includes(alias)).slice(0, 1);
}

/** Fewer in a wide table, so that its first rows show as soon as a narrow one's. */
export function rowsPerPage({ columns }: TableInfo): number {
  return Math.max(PAGE_ROWS.min, Math.min(PAGE_ROWS.max, Math.floor(PAGE_CELLS / columns.length)));
}

/** One page: each row's key, then the start of each value. Never save or export these. */
export function previewRows(table: TableInfo, browse: Browse, offset: number): Statement {
  const previews = namesOf(table).map(
    (name) =>
      `iif(length(${name}) > ${PREVIEW_CHARS}, substr(${name}, 1, ${PREVIEW_CHARS + 1}), ${name})`,
  );
  const { sql, params } = selectRows(table, browse, [...keyOf(table), ...previews].join(", "));
  return { sql: `${sql} LIMIT ${rowsPerPage(table)} OFFSET ${offset}`, params };
}

export function selectRows(table: TableInfo, browse: Browse, columns = "*"): Statement {
  const { sql, params } = fromWhere(table, browse);
  const isSorted = table.columns.some(({ name }) => name === browse.sort);
  const sort = isSorted ? [quoteName(browse.sort) + (browse.descending ? " DESC" : "")] : [];
  // The key breaks ties, so that pages neither repeat nor skip rows.
  const order = [...sort, ...keyOf(table)].join(", ");
  return { sql: `SELECT ${columns} ${sql}${order && ` ORDER BY ${order}`}`, params };
}

export function countRows(table: TableInfo, browse: Browse): Statement {
  const { sql, params } = fromWhere(table, browse);
  return { sql: `SELECT count(*) ${sql}`, params };
}

export function selectRow(table: TableInfo, key: Cell[]): Statement {
  return { sql: `SELECT * FROM ${quoteName(table.name)} ${whereKey(table)}`, params: key };
}

export function deleteRow(table: TableInfo, key: Cell[]): Statement {
  return { sql: `DELETE FROM ${quoteName(table.name)} ${whereKey(table)}`, params: key };
}

export function updateRow(table: TableInfo, key: Cell[], values: Values): Statement {
  const changes = values.map(([name]) => `${quoteName(name)} = ?`).join(", ");
  return {
    sql: `UPDATE ${quoteName(table.name)} SET ${changes} ${whereKey(table)}`,
    params: [...values.map(([, value]) => value), ...key],
  };
}

export function insertRow(table: TableInfo, values: Values): Statement {
  const names = values.map(([name]) => quoteName(name)).join(", ");
  const row = names ? `(${names}) VALUES (${values.map(() => "?").join(", ")})` : "DEFAULT VALUES";
  return {
    sql: `INSERT INTO ${quoteName(table.name)} ${row}`,
    params: values.map(([, value]) => value),
  };
}

function namesOf(table: TableInfo): string[] {
  return table.columns.map(({ name }) => quoteName(name));
}

function whereKey(table: TableInfo): string {
  return `WHERE ${keyOf(table)
    .map((key) => `${key} = ?`)
    .join(" AND ")}`;
}

function fromWhere(table: TableInfo, browse: Browse): Statement {
  const from = `FROM ${quoteName(table.name)}`;
  if (!isFiltered(browse)) return { sql: from };
  const { column, operator, value } = browse;
  // A chain of ORs would nest deeper than SQLite allows, past 1,000 columns.
  const where = column
    ? condition(quoteName(column), browse)
    : `1 IN (${namesOf(table)
        .map((name) => condition(name, browse))
        .join(", ")})`;
  const sql = `${from} WHERE ${where}`;
  return { sql, params: takesValue(operator) ? [value] : undefined };
}

function condition(name: string, { operator, value }: Browse): string {
  // Typed digits should find a number in a column of any type, and "007" should find text.
  const operand = isNumberText(value) ? `iif(typeof(${name}) = 'text', ?1, ?1 + 0)` : "?1";
  if (operator === "contains") return `instr(lower(${name}), lower(?1)) > 0`;
  if (!takesValue(operator)) return `${name} ${operator.toUpperCase()}`;
  return `${name} ${operator === "≠" ? "IS NOT" : operator} ${operand}`;
}
