import { stringifyJson } from "@/lib/core/json";
import { compareKeys } from "@/lib/core/key-order";
import { MAX_PAGE_BYTES } from "@/lib/core/limits";
import { encodeCursor } from "@/lib/core/pages";
import type { RowDifferences, TableDifference, TableSchema } from "@/lib/types/db/schemas";
import { compareRows, type TableSide } from "./compare-rows";
import { Connection, translating } from "./connection";
import type { Comparison } from "./protocol";

type Table = TableSide & TableSchema;

function tablesOf(connection: Connection, schema: string): Map<string, Table> {
  const rows = connection
    .prepare(`
      SELECT list.name, list.type, list.wr,
        group_concat(made.sql || ';', char(10) ORDER BY made.type IN ('index', 'trigger'), made.name)
      FROM pragma_table_list AS list
      JOIN ${schema}.sqlite_schema AS made ON made.tbl_name = list.name COLLATE NOCASE
      WHERE list.schema = '${schema}' AND list.type <> 'shadow'
        AND list.name NOT LIKE 'sqlite\\_%' ESCAPE '\\'
      GROUP BY list.name`)
    .all() as [string, Table["type"], bigint, string][];
  return new Map(
    rows.map(([name, type, wr, sql]) => [name, { schema, name, type, sql, hasRowid: !wr }]),
  );
}

function rowsOf(connection: Connection, sides: (Table | undefined)[]): RowDifferences | null {
  const [before, after] = sides.map((side) => (side?.type === "view" ? undefined : side));
  try {
    return before || after ? compareRows(connection, [before, after]) : null;
  } catch (error) {
    // An imported virtual table may need a module that we lack, and must not hide the other tables.
    const isVirtual = sides.some((side) => side?.type === "virtual");
    if (isVirtual && (error as { code?: string }).code === "SQLITE_ERROR") return null;
    throw error;
  }
}

function compareTable(
  connection: Connection,
  key: string,
  before: Table | undefined,
  after: Table | undefined,
): TableDifference | undefined {
  const rows = rowsOf(connection, [before, after]);
  const hasRowChanges = rows !== null && rows.added + rows.changed + rows.removed > 0;
  if (before?.sql === after?.sql && !hasRowChanges) return undefined;
  return {
    key,
    change: before ? (after ? "changed" : "removed") : "added",
    before: before ? { type: before.type, sql: before.sql } : null,
    after: after ? { type: after.type, sql: after.sql } : null,
    rows,
  };
}

function pageOfDifferences(connection: Connection, job: Comparison): string {
  const { prefix = "", cursor, limit, namesOnly } = job;
  const [before, after] = [tablesOf(connection, "earlier"), tablesOf(connection, "main")];
  const names = [...new Set([...before.keys(), ...after.keys()])]
    .filter((name) => name.startsWith(prefix) && (!cursor || compareKeys(name, cursor) > 0))
    .sort(compareKeys);
  const data: string[] = [];
  let [bytes, last] = [0, ""];
  let next: string | null = null;
  for (const name of names) {
    const difference = compareTable(connection, name, before.get(name), after.get(name));
    if (!difference) continue;
    const json = stringifyJson(namesOnly ? name : difference);
    bytes += json.length;
    if (data.length === limit || (data.length > 0 && bytes > MAX_PAGE_BYTES)) {
      next = encodeCursor(last);
      break;
    }
    data.push(json);
    last = name;
  }
  return `{"data":[${data}],"next_cursor":${JSON.stringify(next)}}`;
}

/** A page of the tables that differ between two files, as JSON. */
export function compareFiles(job: Comparison): string {
  const connection = new Connection(job.file);
  try {
    return translating(() => {
      connection.db.prepare("ATTACH ? AS earlier").run(job.earlierFile);
      connection.startCall(false);
      return pageOfDifferences(connection, job);
    });
  } finally {
    connection.db.close();
  }
}
