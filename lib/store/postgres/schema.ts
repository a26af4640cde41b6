// The schema in PostgreSQL's terms, for drizzle-kit to make migrations from.
import { getTableName, type SQL } from "drizzle-orm";
import * as pg from "drizzle-orm/pg-core";
import { getTableConfig, type SQLiteColumn, type SQLiteTable } from "drizzle-orm/sqlite-core";
import { TABLES } from "@/lib/store/tables";

const TYPES = {
  integer: pg.customType({ dataType: () => "bigint" }),
  /** It sorts by its bytes, as in SQLite, whatever the database's locale is. */
  text: pg.customType({ dataType: () => 'text COLLATE "C"' }),
  blob: pg.customType({ dataType: () => "bytea" }),
};

function translateColumn(column: SQLiteColumn): pg.PgColumnBuilderBase {
  const type = column.getSQLType();
  if (type === "integer" && column.primary && column.name === "id") {
    return pg.bigint({ mode: "number" }).primaryKey().generatedByDefaultAsIdentity();
  }
  const built = TYPES[type as keyof typeof TYPES]();
  if (column.primary) built.primaryKey();
  if (column.notNull) built.notNull();
  if (column.isUnique) built.unique();
  if (column.default !== undefined) built.default(column.default);
  return built;
}

type Columns<Column> = [Column, ...Column[]];

function named<Column>(own: object, columns: readonly (SQLiteColumn | SQL)[]): Columns<Column> {
  const byName = own as Record<string, Column>;
  return columns.map((column) => byName[(column as SQLiteColumn).name]) as Columns<Column>;
}

function translateTable(table: SQLiteTable): pg.PgTable {
  const { name, columns, indexes, primaryKeys, foreignKeys } = getTableConfig(table);
  const translated = columns.map((column) => [column.name, translateColumn(column)]);
  return pg.pgTable(name, Object.fromEntries(translated), (own) => [
    ...primaryKeys.map((key) => pg.primaryKey({ columns: named<pg.PgColumn>(own, key.columns) })),
    ...indexes.map(({ config }) => {
      const start = config.unique ? pg.uniqueIndex : pg.index;
      const index = start(config.name).on(...named<pg.ExtraConfigColumn>(own, config.columns));
      return config.where ? index.where(config.where) : index;
    }),
    ...foreignKeys.map((key) => {
      const { columns, foreignTable, foreignColumns } = key.reference();
      const target = tables[getTableName(foreignTable)] as pg.PgTable;
      return pg
        .foreignKey({
          columns: named<pg.PgColumn>(own, columns),
          foreignColumns: named<pg.PgColumn>(target, foreignColumns),
        })
        .onDelete(key.onDelete ?? "no action");
    }),
  ]);
}

export const tables: Record<string, pg.PgTable> = Object.fromEntries(
  TABLES.map((table) => [getTableName(table), translateTable(table)]),
);
