import { ApiError } from "@/lib/core/errors";
import { splitStatements } from "@/lib/core/sql-split";
import { classify, refusal, type StatementKind } from "./classify";

export interface Step {
  text: string;
  kind: StatementKind;
}

/** The checked statements of one call. */
export interface Plan {
  steps: Step[];
  /** Names a step in an error message. */
  locate(index: number): string;
}

/** A script may have these before its BEGIN and after its COMMIT. */
const OUTSIDE_TRANSACTION = new Set<StatementKind>([
  "inspect",
  "setting",
  "vacuum",
  "foreign_keys_off",
  "foreign_keys_on",
]);

const ONE_TRANSACTION = "a call is one transaction already; use a batch to group statements";

export function planQuery(sql: string): Plan {
  const step = onlyStatement(sql);
  if (step.kind === "savepoint") throw refusal(`a savepoint has no use here: ${ONE_TRANSACTION}`);
  if (step.kind === "foreign_keys_off") {
    throw refusal(
      "PRAGMA foreign_keys=OFF lasts for one call; put it in the batch or script that needs it",
    );
  }
  return { steps: [step], locate: () => "" };
}

export function planBatch(statements: string[]): Plan {
  const plan: Plan = { steps: [], locate: (index) => `statements[${index}]: ` };
  for (const [index, sql] of statements.entries()) {
    plan.steps.push(atStep(plan, index, () => onlyStatement(sql)));
  }
  return plan;
}

export function planScript(sql: string): Plan {
  const pieces = [...splitStatements(withoutNul(sql))];
  const plan: Plan = {
    steps: [],
    locate: (index) => `statement ${index + 1}, line ${lineAt(sql, pieces[index]?.offset ?? 0)}: `,
  };
  for (const [index, { text }] of pieces.entries()) {
    plan.steps.push({ text, kind: atStep(plan, index, () => classify(text)) });
  }
  checkTransaction(plan);
  return plan;
}

/** Runs `work`, and says in any refusal which statement it is about. */
export function atStep<T>(plan: Plan, index: number, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    throw new ApiError(error.code, plan.locate(index) + error.message);
  }
}

function onlyStatement(sql: string): Step {
  const [first, second] = splitStatements(withoutNul(sql));
  if (!first) throw refusal("sql holds no statement");
  if (second) throw refusal("sql holds more than one statement; send a script to exec");
  const kind = classify(first.text);
  if (kind === "begin" || kind === "commit") {
    throw refusal(`BEGIN and COMMIT are not allowed: ${ONE_TRANSACTION}`);
  }
  if (kind === "writable_schema_on" || kind === "writable_schema_off") {
    throw refusal("PRAGMA writable_schema is not allowed");
  }
  return { text: first.text, kind };
}

/** Allows one BEGIN and one COMMIT around the whole script, which the call's own replace. */
function checkTransaction({ steps, locate }: Plan): void {
  const first = steps.findIndex(({ kind }) => !OUTSIDE_TRANSACTION.has(kind));
  const last = steps.findLastIndex(({ kind }) => !OUTSIDE_TRANSACTION.has(kind));
  const opened = steps[first]?.kind === "begin";
  const stray = steps.findIndex(
    ({ kind }, index) =>
      (kind === "begin" && index !== first) || (kind === "commit" && !(opened && index === last)),
  );
  if (stray >= 0) {
    throw refusal(
      `${locate(stray)}a script is one transaction, so BEGIN and COMMIT may only enclose all of it`,
    );
  }
  if (opened && steps[last]?.kind !== "commit") {
    throw refusal(`${locate(first)}this BEGIN has no COMMIT; is the script cut short?`);
  }
}

/** SQLite stops reading at a NUL, which would drop the rest in silence. */
function withoutNul(sql: string): string {
  if (sql.includes("\0")) throw refusal("sql holds a NUL character; is it saved as UTF-16?");
  return sql;
}

function lineAt(sql: string, offset: number): number {
  let line = 1;
  for (let at = sql.indexOf("\n"); at >= 0 && at < offset; at = sql.indexOf("\n", at + 1)) line++;
  return line;
}
