import { RawJson } from "@/lib/core/json";
import { DEFAULT_SQL_TIMEOUT_MS } from "@/lib/core/limits";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { hasTool } from "@/lib/workspace/callers";
import { onBranch } from "./branches";
import type { SqlStatement, Work } from "./engine/protocol";
import { runCall } from "./lane";
import type { SqlBatch, SqlQuery, SqlScript } from "./schemas";

export function query(ctx: PrimitiveContext, input: SqlQuery): Promise<RawJson> {
  return run(ctx, input, { kind: "query", ...statementOf(input) });
}

export function batch(ctx: PrimitiveContext, input: SqlBatch): Promise<RawJson> {
  return run(ctx, input, { kind: "batch", statements: input.statements.map(statementOf) });
}

export function exec(ctx: PrimitiveContext, input: SqlScript): Promise<RawJson> {
  return run(ctx, input, { kind: "exec", sql: input.sql });
}

export function listTables(ctx: PrimitiveContext, branch: string): Promise<RawJson> {
  return run(ctx, { branch, timeout: DEFAULT_SQL_TIMEOUT_MS }, { kind: "tables" });
}

function statementOf({ sql, params }: Pick<SqlQuery, "sql" | "params">): SqlStatement {
  return { sql, params: params?.text === "null" ? undefined : params?.text };
}

/** The answer stays the text that the SQL process wrote, which keeps its digits and saves work. */
async function run(
  ctx: PrimitiveContext,
  { branch, timeout }: { branch: string; timeout: number },
  work: Work,
): Promise<RawJson> {
  const mayRead = hasTool(ctx.caller, "db_query");
  const mayWrite = hasTool(ctx.caller, "db_execute");
  return new RawJson(
    await runCall(onBranch(ctx, branch), { work, timeoutMs: timeout, mayRead, mayWrite }),
  );
}
