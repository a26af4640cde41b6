import { ApiError } from "@/lib/core/errors";
import { RawJson } from "@/lib/core/json";
import { DEFAULT_SQL_TIMEOUT_MS } from "@/lib/core/limits";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { hasTool, requireTools } from "@/lib/workspace/callers";
import { onBranch } from "./branches";
import type { SqlStatement, Work } from "./engine/protocol";
import { runCall } from "./lane";
import { MAIN_BRANCH, type SqlBatch, type SqlQuery, type SqlScript } from "./schemas";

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
  const mayWrite = hasTool(ctx.caller, "db_execute") && !ctx.snapshot;
  if (ctx.snapshot) {
    requireTools(ctx.caller, ["db_query"]);
    if (branch !== MAIN_BRANCH)
      throw new ApiError("invalid_request", "snapshot: cannot be given with a branch");
  }
  try {
    return new RawJson(
      await runCall(onBranch(ctx, branch), { work, timeoutMs: timeout, mayRead, mayWrite }),
    );
  } catch (error) {
    const triedToWrite = ctx.snapshot && error instanceof ApiError && error.code === "forbidden";
    throw triedToWrite
      ? new ApiError("invalid_request", "snapshot: a snapshot cannot be changed")
      : error;
  }
}
