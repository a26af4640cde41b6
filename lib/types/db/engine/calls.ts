import { LRUCache } from "lru-cache";
import { type Plan, planBatch, planQuery, planScript } from "@/lib/types/db/sql/plan";
import { Connection, translating } from "./connection";
import type { Call, Outcome, Work } from "./protocol";
import { describeTables } from "./tables";
import { Transaction } from "./transaction";

const queryPlans = new LRUCache<string, Plan>({
  max: 1024,
  maxSize: 1024 * 1024,
  sizeCalculation: (_plan, sql) => sql.length,
  memoMethod: planQuery,
});

/** Runs one call on the file that `shared` has open. Throws an ApiError if the caller is at fault. */
export function runCall(call: Call, shared: Connection, beforeCommit: () => void): Outcome {
  const { work } = call;
  if (work.kind === "tables") {
    const data = translating(() => describeTables(shared));
    return { json: JSON.stringify({ data, next_cursor: null }), wrote: false };
  }

  const plan = planOf(work);
  const isolated = work.kind === "exec" || leavesTraces(plan);
  const connection = isolated ? new Connection(shared.db.name) : shared;
  try {
    connection.startCall(call.mayWrite);
    const transaction = new Transaction(call, plan, { connection, before: shared, beforeCommit });
    const json = answer(work, transaction);
    return { json, wrote: transaction.wrote };
  } finally {
    if (isolated) connection.db.close();
  }
}

type SqlWork = Exclude<Work, { kind: "tables" }>;

function planOf(work: SqlWork): Plan {
  if (work.kind === "query") return queryPlans.memo(work.sql);
  if (work.kind === "batch") return planBatch(work.statements.map(({ sql }) => sql));
  return planScript(work.sql);
}

/**
 * Whether a call could leave something on its connection, such as a temporary table or a setting,
 * or read what others left. Such a call gets a connection of its own.
 */
function leavesTraces({ steps }: Plan): boolean {
  return steps.some(({ kind, text }) => kind !== "rows" || /total_changes/i.test(text));
}

function answer(work: SqlWork, transaction: Transaction): string {
  if (work.kind === "exec") return `{"changes":${transaction.script()}}`;
  if (work.kind === "query") return transaction.results([work.params]).join();
  return `{"data":[${transaction.results(work.statements.map(({ params }) => params)).join()}]}`;
}
