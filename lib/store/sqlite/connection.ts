import Database from "better-sqlite3";
import type { Placeholder } from "drizzle-orm";
import { SQLiteSyncDialect } from "drizzle-orm/sqlite-core";
import type { Transaction } from "@/lib/store/batch";
import type { Query } from "@/lib/store/query";

const CACHE_KIB = 64 * 1024;

const dialect = new SQLiteSyncDialect();

interface Prepared {
  statement: Database.Statement;
  names: string[];
}

/** A SQLite connection that prepares each query once. */
export class Connection implements Transaction {
  readonly database: Database.Database;
  private readonly queries = new Map<object, Prepared>();
  private readonly commands = new Map<string, Database.Statement>();

  constructor(file: string) {
    this.database = new Database(file);
    this.database.pragma(`cache_size = -${CACHE_KIB}`);
    this.database.pragma("temp_store = MEMORY");
    // On macOS a plain sync stops at the drive's cache, and the log could be reused too early.
    this.database.pragma("checkpoint_fullfsync = ON");
  }

  all<Params, Row>(query: Query<Params, Row>, params: Params): Row[] {
    const { statement, names } = this.prepare(query);
    const rows = statement.all(...bind(names, params));
    return query.decode ? (rows as never[]).map(query.decode) : (rows as Row[]);
  }

  one<Params, Row>(query: Query<Params, Row>, params: Params): Row | undefined {
    const { statement, names } = this.prepare(query);
    const row = statement.get(...bind(names, params));
    return row && query.decode ? query.decode(row as never) : (row as Row | undefined);
  }

  run<Params>(query: Query<Params, unknown>, params: Params): number {
    const { statement, names } = this.prepare(query);
    return statement.run(...bind(names, params)).changes;
  }

  oneEach<Params, Row>(query: Query<Params, Row>, list: readonly Params[]): (Row | undefined)[] {
    return list.map((params) => this.one(query, params));
  }

  runEach<Params>(query: Query<Params, unknown>, list: readonly Params[]): number[] {
    return list.map((params) => this.run(query, params));
  }

  send<Params>(query: Query<Params, unknown>, params: Params): void {
    this.run(query, params);
  }

  get isOpen(): boolean {
    return this.database.inTransaction;
  }

  command(text: string): void {
    let statement = this.commands.get(text);
    if (!statement) {
      statement = this.database.prepare(text);
      this.commands.set(text, statement);
    }
    statement.run();
  }

  private prepare<Params>(query: Query<Params, unknown>): Prepared {
    let prepared = this.queries.get(query);
    if (!prepared) {
      const { sql, params } = dialect.sqlToQuery(query.sql);
      const statement = this.database.prepare(sql);
      prepared = {
        statement: query.decode ? statement.raw() : statement,
        names: params.map((placeholder) => (placeholder as Placeholder).name),
      };
      this.queries.set(query, prepared);
    }
    return prepared;
  }
}

function bind(names: string[], params: unknown): unknown[] {
  // A copy can hold any value from the start, where a new list would be converted as it fills.
  const values: unknown[] = names.slice();
  for (let at = 0; at < names.length; at++) {
    values[at] = (params as Record<string, unknown>)[names[at] as string];
  }
  return values;
}
