import type { Client, QueryArrayConfig, QueryConfig, QueryResult } from "pg";
import type { Transaction } from "@/lib/store/batch";
import type { Query } from "@/lib/store/query";
import { translate } from "./errors";
import { pluralOf, requireStorable, statementOf } from "./statements";

const AS_LISTS = { rowMode: "array" };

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

  async oneEach<Params, Row>(
    query: Query<Params, Row>,
    list: readonly Params[],
  ): Promise<(Row | undefined)[]> {
    if (list.length < 2) return Promise.all(list.map((params) => this.one(query, params)));
    const { name, text, paramNames } = pluralOf(query, list[0] as Params);
    const values = paramNames.map((param) =>
      list.map((params) => requireStorable(params[param as keyof Params])),
    );
    const { rows } = await this.submit({ name, text, values, ...(query.decode && AS_LISTS) });
    const found = list.map((): Row | undefined => undefined);
    for (const row of rows) {
      if (query.decode) found[row.pop() - 1] = query.decode(row as never);
      else {
        const { place, ...columns } = row;
        found[place - 1] = columns;
      }
    }
    return found;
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
    const { name, text, paramNames } = statementOf(query);
    const values = paramNames.map((param) => requireStorable(params[param as keyof Params]));
    return this.submit({ name, text, values, ...(query.decode && AS_LISTS) });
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
