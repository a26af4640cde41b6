import type { Command } from "commander";
import { parse } from "lossless-json";
import { usageError } from "@/lib/cli/failure";
import { jsonOrText, readText, sourceOf } from "@/lib/cli/input";
import { Table } from "@/lib/cli/output";
import { action, type Session } from "@/lib/cli/session";
import type { SqlResult } from "@/lib/client";
import type { RawJson } from "@/lib/core/raw-json";
import { splitStatements } from "@/lib/core/sql-split";

interface SqlOptions {
  file?: string;
  params?: string;
  branch?: string;
  snapshot?: string;
  timeout?: string;
}

type Cell = null | string | { base64: string };

function cellText(cell: Cell): string {
  if (cell === null) return "NULL";
  return typeof cell === "string"
    ? cell
    : `x'${Buffer.from(cell.base64, "base64").toString("hex")}'`;
}

function showChanges(session: Session, answer: { changes: number }): Promise<void> {
  return session.show(
    answer,
    `${answer.changes} ${answer.changes === 1 ? "row" : "rows"} changed.`,
  );
}

function showResult(session: Session, result: SqlResult): Promise<void> {
  if (session.options.json) return session.show(result);
  if (result.columns.length === 0) return showChanges(session, result);
  // Numbers stay as their text.
  const rows = parse((result.rows as unknown as RawJson).text, null, String) as Cell[][];
  return new Table(result.columns).print(rows.map((row) => row.map(cellText)));
}

async function run(
  session: Session,
  database: string,
  given: string | undefined,
  { file, params, ...options }: SqlOptions,
): Promise<void> {
  const { client } = session;
  const source = sourceOf("SQL", given, file);
  const { id } = await session.find(database, "db");
  const sql = source ? await readText(source) : (given as string);
  const [, second] = splitStatements(sql);
  if (!second) {
    const input = { ...options, sql, params: params && jsonOrText("params", params) };
    return showResult(session, await client.call("db.query", { id }, input));
  }
  if (params) throw usageError("--params is for a single statement");
  if (source)
    return showChanges(session, await client.call("db.exec", { id }, { ...options, sql }));
  const statements = Array.from(splitStatements(sql), ({ text }) => ({ sql: text }));
  const { data } = await client.call("db.batch", { id }, { ...options, statements });
  for (const result of data) await showResult(session, result);
}

export function sqlCommand(program: Command): void {
  program
    .command("sql <database> [sql]")
    .description("run SQL as one transaction")
    .option("-f, --file <file>", "run a script, such as a migration (default: standard input)")
    .option("--params <json>", "an array for ?, or an object for :name")
    .option("--branch <name>", "(default: main)")
    .option("--snapshot <snapshot>", "read a snapshot")
    .option("--timeout <duration>", "(default: 10s)")
    .action(action(run));
}
