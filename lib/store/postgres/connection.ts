import type { Placeholder } from "drizzle-orm";
import type { Client, QueryArrayConfig, QueryConfig, QueryResult } from "pg";
import { ApiError } from "@/lib/core/errors";
import type { Transaction } from "@/lib/store/batch";
import type { Query } from "@/lib/store/query";
import { PgDialect } from "./driver";
import { translate } from "./errors";

interface Compiled {
  /** The driver prepares a named statement once per connection. */
  name: string;
  text: string;
  paramNames: string[];
}

const dialect = new PgDialect();
const compiled = new WeakMap<object, Compiled>();
let statementCount = 0;

function compile<Params>(query: Query<Params, unknown>): Compiled {
  let statement = compiled.get(query);
  if (!statement) {
    const { sql, params } = dialect.sqlToQuery(query.sql);
    const paramNames = params.map((placeholder) => (placeholder as Placeholder).name);
    statement = { name: `q${++statementCount}`, text: sql, paramNames };
    compiled.set(query, statement);
  }
  return statement;
}

/** PostgreSQL's own refusal would end a transaction that other callers share. */
function requireStorable(value: unknown): unknown {
  if (typeof value === "string" && value.includes("\0")) {
    throw new ApiError("invalid_request", "a name or a filter holds the character U+0000");
  }
  if (typeof value === "number" && !(Number.isInteger(value) && Math.abs(value) < 2 ** 63)) {
    throw new RangeError(`${value} is not a 64-bit integer`);
  }
  return value;
}

/** A pipelined connection: each statement is sent without waiting for the one before. */
export class Connection implements Transaction {
  isOpen = true;
  /** The first failure of a statement that nobody waited for. */
  private unheardFailure: unknown;
  private isCorked = false;

  constructor(readonly client: Client) {}

  async all<Params, Row>(query: Query<Params, Row>, params: Params): Promise<Row[]> {
    const { rows } = await this.execute(query, params);
    return query.decode ? (rows as never[]).map(query.decode) : rows;
  }

  async one<Params, Row>(query: Query<Params, Row>, params: Params): Promise<Row | undefined> {
    return (await this.all(query, params))[0];
  }

  async run<Params>(query: Query<Params, unknown>, params: Params): Promise<number> {
    return (await this.execute(query, params)).rowCount ?? 0;
  }

  oneEach<Params, Row>(
    query: Query<Params, Row>,
    list: readonly Params[],
  ): Promise<(Row | undefined)[]> {
    return Promise.all(list.map((params) => this.one(query, params)));
  }

  runEach<Params>(query: Query<Params, unknown>, list: readonly Params[]): Promise<number[]> {
    return Promise.all(list.map((params) => this.run(query, params)));
  }

  send<Params>(query: Query<Params, unknown>, params: Params): void {
    this.execute(query, params).catch(this.noteFailure);
  }

  command(text: string): void {
    this.submit({ text }).catch(this.noteFailure);
  }

  /** PostgreSQL answers the `COMMIT` of a failed transaction by rolling back, with no error. */
  async commit(): Promise<void> {
    const { command } = await this.submit({ text: "COMMIT" });
    if (command !== "COMMIT") throw this.unheardFailure ?? new Error("the commit was rolled back");
  }

  /** Never fails. Whatever was sent earlier has been answered by then. */
  async rollBack(): Promise<void> {
    await this.submit({ text: "ROLLBACK" }).catch(this.noteFailure);
  }

  private readonly noteFailure = (error: unknown): void => {
    this.unheardFailure ??= error;
  };

  private execute<Params>(query: Query<Params, unknown>, params: Params): Promise<QueryResult> {
    const { name, text, paramNames } = compile(query);
    const values = paramNames.map((param) => requireStorable(params[param as keyof Params]));
    return this.submit({ name, text, values, ...(query.decode && { rowMode: "array" }) });
  }

  private submit(statement: QueryConfig | QueryArrayConfig): Promise<QueryResult> {
    this.corkForThisTick();
    return new Promise((resolve, reject) =>
      this.client.query(statement, (error, result) => {
        if (!error) return resolve(result);
        const translated = translate(error);
        if (translated !== error) this.isOpen = false;
        reject(this.unheardFailure ?? translated);
      }),
    );
  }

  /** All the statements of one tick go out in one system call. */
  private corkForThisTick(): void {
    if (this.isCorked) return;
    const { stream } = this.client.connection;
    this.isCorked = true;
    stream.cork();
    process.nextTick(() => {
      this.isCorked = false;
      stream.uncork();
    });
  }
}
