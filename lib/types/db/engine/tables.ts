import type { TableInfo } from "@/lib/types/db/schemas";
import type { Connection } from "./connection";
import type { Shape } from "./protocol";

const USER_TABLES = `
  FROM pragma_table_list AS list
  WHERE list.schema = 'main' AND list.type <> 'shadow' AND list.name NOT LIKE 'sqlite\\_%' ESCAPE '\\'`;

const TABLES = `
  SELECT name, type, json(iif(wr, 'true', 'false')),
    (SELECT sql FROM sqlite_schema WHERE name = list.name AND type IN ('table', 'view'))
  ${USER_TABLES} ORDER BY name`;

const COLUMNS = `
  SELECT json_group_array(json_object(
    'name', name, 'type', type, 'not_null', json(iif("notnull", 'true', 'false')),
    'default', dflt_value, 'primary_key', pk, 'generated', json(iif(hidden, 'true', 'false'))))
  FROM pragma_table_xinfo(?, 'main') WHERE hidden <> 1`;

const INDEXES = `
  SELECT json_group_array(json_object(
    'name', list.name, 'unique', json(iif("unique", 'true', 'false')),
    'partial', json(iif(partial, 'true', 'false')),
    'columns', (SELECT json_group_array(name) FROM pragma_index_info(list.name, 'main'))
  ) ORDER BY list.name)
  FROM pragma_index_list(?, 'main') AS list`;

const FOREIGN_KEYS = `
  SELECT json_group_array(json(reference)) FROM (
    SELECT json_object(
      'columns', json_group_array("from"), 'table', "table", 'references', json_group_array("to"),
      'on_update', on_update, 'on_delete', on_delete) AS reference
    FROM pragma_foreign_key_list(?, 'main') GROUP BY id)`;

/** Tables that users made: not views, SQLite's own, or those that hold a virtual table's data. */
export function countTables(connection: Connection): Pick<Shape, "tables" | "isBlank"> {
  const [tables, all] = connection.row(
    `SELECT total(list.type <> 'view'), count(*) ${USER_TABLES}`,
  );
  return { tables: Number(tables), isBlank: all === 0n };
}

export function describeTables(connection: Connection): TableInfo[] {
  const rows = connection.prepare(TABLES).all() as [string, TableInfo["type"], string, string][];
  return rows.map(([name, type, withoutRowid, sql]) => ({
    name,
    type,
    sql,
    without_rowid: withoutRowid === "true",
    columns: listOf(connection, COLUMNS, name),
    indexes: listOf(connection, INDEXES, name),
    foreign_keys: listOf(connection, FOREIGN_KEYS, name),
  }));
}

function listOf<Item>(connection: Connection, query: string, table: string): Item[] {
  try {
    return JSON.parse(connection.row<[string]>(query, table)[0]);
  } catch (error) {
    // A view of a dropped table has no columns, and must not hide the rest of the schema.
    if ((error as { code?: string }).code === "SQLITE_ERROR") return [];
    throw error;
  }
}
