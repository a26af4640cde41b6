import { ApiError } from "@/lib/core/errors";
import { refusal } from "@/lib/types/db/sql/classify";
import { atStep, type Plan, type Step } from "@/lib/types/db/sql/plan";
import { type Connection, type Statement, translating } from "./connection";
import { DumpLoader } from "./dump";
import { bindings } from "./params";
import type { Call } from "./protocol";
import { RowWriter } from "./rows";

const NO_RESULT = '{"columns":[],"rows":[],"changes":0,"last_insert_rowid":0}';
const ORPHANS = `
  SELECT "table" || ' refers to a missing row of ' || parent, count(*)
  FROM pragma_foreign_key_check GROUP BY 1`;
const CHANGES_ROWS = /^(INSERT|REPLACE|UPDATE|DELETE)/i;
const MAY_QUOTE_DATA = /^SQLITE_(ERROR|CONSTRAINT_TRIGGER)/;

export interface Surroundings {
  connection: Connection;
  /** A second connection, which sees the database as it was before the call. */
  before: Connection;
  beforeCommit(): void;
}

/** One call's statements, run all or not at all. */
export class Transaction {
  /** Whether any statement was one that writes, even if it matched no rows. */
  wrote = false;
  private readonly connection: Connection;
  private readonly rows = new RowWriter();

  constructor(
    private readonly call: Call,
    private readonly plan: Plan,
    private readonly around: Surroundings,
  ) {
    this.connection = around.connection;
  }

  /** Runs statements that take parameters. Returns each one's Result as JSON. */
  results(params: (string | undefined)[]): string[] {
    return this.atomically(() => this.each((step, index) => this.result(step, params[index])));
  }

  /** Runs a script. Returns how many rows it changed. */
  script(): bigint {
    const dump = new DumpLoader(this.connection);
    let changes = 0n;
    this.beforeWrite();
    this.atomically(() => {
      this.each((step) => {
        if (step.kind === "writable_schema_on") dump.open();
        else if (step.kind === "writable_schema_off") dump.close();
        else if (reachesSqlite(step) && !dump.take(step.text)) changes += this.execute(step);
      });
      dump.close();
    });
    return changes;
  }

  private each<T>(run: (step: Step, index: number) => T): T[] {
    return this.plan.steps.map((step, index) =>
      atStep(this.plan, index, () =>
        translating(() => this.discreetly(step, () => run(step, index))),
      ),
    );
  }

  /** An error that arises as a statement runs can quote a stored value, as a bad JSON path does. */
  private discreetly<T>(step: Step, run: () => T): T {
    try {
      return run();
    } catch (error) {
      if (this.call.mayRead || !MAY_QUOTE_DATA.test((error as { code?: string }).code ?? "")) {
        throw error;
      }
      // If it cannot even be prepared, this throws the same error, which holds only its own text.
      this.connection.db.prepare(step.text);
      throw refusal("the statement failed as it ran; a key with db_query is told why");
    }
  }

  private atomically<T>(work: () => T): T {
    const connection = this.connection;
    // Inside a transaction this pragma does nothing, and dropping a table to rebuild it would
    // then delete its children's rows. So it holds for the whole call, which is checked instead.
    const unchecked = this.has("foreign_keys_off");
    if (unchecked) connection.db.exec("PRAGMA foreign_keys = OFF");
    if (this.has("vacuum")) this.beforeWrite();

    let result: T;
    connection.prepare("BEGIN").run();
    try {
      result = translating(() => {
        const value = work();
        if (unchecked && this.wrote) this.checkForeignKeys();
        if (this.wrote) this.around.beforeCommit();
        connection.prepare("COMMIT").run();
        return value;
      });
    } finally {
      if (connection.db.inTransaction) connection.prepare("ROLLBACK").run();
    }
    // VACUUM cannot run in a transaction. Its failure is left untranslated, so that the file is
    // thrown away along with what was just committed to it.
    if (this.has("vacuum")) connection.db.exec("VACUUM");
    return result;
  }

  private has(kind: Step["kind"]): boolean {
    return this.plan.steps.some((step) => step.kind === kind);
  }

  /** Broken references that an import brought in are not this call's fault. */
  private checkForeignKeys(): void {
    const orphans = this.connection.prepare(ORPHANS).all() as [string, bigint][];
    if (orphans.length === 0) return;
    const earlier = new Map(this.around.before.prepare(ORPHANS).all() as [string, bigint][]);
    for (const [problem, count] of orphans) {
      if (count > (earlier.get(problem) ?? 0n)) {
        throw refusal(`FOREIGN KEY constraint failed: ${problem} (rows affected: ${count})`);
      }
    }
  }

  private beforeWrite(): void {
    if (!this.call.mayWrite) throw needs("db_execute", "writes");
    this.connection.beforeWrite();
    this.wrote = true;
  }

  private result(step: Step, params: string | undefined): string {
    if (!reachesSqlite(step)) return NO_RESULT;
    if (step.kind === "define") this.beforeWrite();
    const statement = this.connection.prepare(step.text);
    const changesRows = step.kind === "rows" && !statement.readonly;
    if (changesRows) this.beforeWrite();
    const args = bindings(step.text, params);
    if (statement.reader) return this.resultWithRows(statement, args, changesRows);

    const { changes, lastInsertRowid } = statement.run(...args);
    return changesRows ? resultJson([], "[]", changes, lastInsertRowid) : NO_RESULT;
  }

  private resultWithRows(statement: Statement, args: unknown[], changesRows: boolean): string {
    if (!this.call.mayRead) throw needs("db_query", "returns rows");
    const rows = this.rows.write(statement.iterate(...args) as Iterable<unknown[]>);
    // Read last: a change of schema makes SQLite prepare the statement again as it runs.
    const columns = statement.columns().map(({ name }) => name);
    const [changes, rowid] = changesRows
      ? this.connection.row<[bigint, bigint]>("SELECT changes(), last_insert_rowid()")
      : [0, 0];
    return resultJson(columns, rows, changes, rowid);
  }

  /** Unlike `prepare`, `exec` frees each statement at once, which a long dump depends on. */
  private execute({ text, kind }: Step): bigint {
    const connection = this.connection;
    // Refuses any parameter, which `exec` would take as NULL.
    bindings(text);
    const changesRows =
      kind === "rows" && (CHANGES_ROWS.test(text) || !connection.prepare(text).readonly);
    connection.db.exec(text);
    return changesRows ? connection.row<[bigint]>("SELECT changes()")[0] : 0n;
  }
}

function reachesSqlite({ kind }: Step): boolean {
  return (
    kind === "rows" ||
    kind === "define" ||
    kind === "inspect" ||
    kind === "setting" ||
    kind === "savepoint"
  );
}

function resultJson(
  columns: string[],
  rows: string,
  changes: number | bigint,
  rowid: number | bigint,
): string {
  return `{"columns":${JSON.stringify(columns)},"rows":${rows},"changes":${changes},"last_insert_rowid":${rowid}}`;
}

function needs(tool: string, reason: string): ApiError {
  return new ApiError("forbidden", `this statement ${reason}, which needs the ${tool} tool`);
}
