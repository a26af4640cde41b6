import Database from "better-sqlite3";
import { ApiError } from "@/lib/core/errors";

function refusal(problem: string): ApiError {
  return new ApiError("invalid_request", `body: ${problem}`);
}

function explain(error: unknown): unknown {
  return error instanceof Database.SqliteError
    ? refusal(`the SQLite file is damaged (${error.message})`)
    : error;
}

export interface TableQuery {
  table: string;
  /** Names are the program's own, never a user's. */
  required: string[];
  optional?: string[];
  /** A larger value fails the read before it is loaded. */
  maxValueBytes: number;
  /** Only the rows with one value in the first of these columns, in order of the second. */
  index?: [string, string];
}

/** A SQLite file from a user. Only stored rows are read from it, so none of its own SQL runs. */
export class UploadedFile {
  private readonly database: Database.Database;

  constructor(path: string) {
    this.database = new Database(path, { readonly: true });
  }

  /** Returns a function that reads the table's rows; with an index, those of one value. */
  reader(query: TableQuery): (value?: unknown) => Generator<Record<string, unknown>> {
    const statement = this.prepare(query);
    return function* (value) {
      try {
        for (const row of statement.iterate(query.index ? [value] : [])) {
          if (row.too_large)
            throw new ApiError(
              "payload_too_large",
              `body: the table "${query.table}" has a value of over ${query.maxValueBytes} bytes`,
            );
          yield row;
        }
      } catch (error) {
        throw explain(error);
      }
    };
  }

  close(): void {
    this.database.close();
  }

  private prepare(query: TableQuery): Database.Statement<[unknown[]], Record<string, unknown>> {
    const { table, required, optional = [], maxValueBytes, index } = query;
    try {
      const stored = this.storedColumns(table);
      const missing = required.find((name) => !stored.includes(name));
      if (missing)
        throw refusal(
          `the file must have a table "${table}" with a column "${missing}", as an export does`,
        );
      const columns = [...required, ...optional].filter((name) => stored.includes(name));
      const isLarge = columns.map((name) => `octet_length(${name}) > ${maxValueBytes}`);
      const values = columns.map((name, at) => `iif(${isLarge[at]}, null, ${name}) as ${name}`);
      const filter = index ? `where ${index[0]} = ? order by ${table}.${index[1]}` : "";
      const sql = `select ${values}, ${isLarge.join(" or ")} as too_large from ${table} ${filter}`;
      if (index)
        this.requireIndexed(
          sql,
          `the table "${table}" must have an index on (${index.join(", ")})`,
        );
      return this.database.prepare(sql);
    } catch (error) {
      throw explain(error);
    }
  }

  /** Leaves out views, virtual tables and generated columns, whose SQL could run for ever. */
  private storedColumns(table: string): unknown[] {
    return this.database
      .prepare(
        `select lower(c.name) from pragma_table_list(?) as t, pragma_table_xinfo(t.name) as c
         where t.type = 'table' and c.hidden = 0`,
      )
      .pluck()
      .all(table);
  }

  private requireIndexed(sql: string, problem: string): void {
    const steps = this.database.prepare(`explain query plan ${sql}`).all("") as {
      detail: string;
    }[];
    if (!steps.every(({ detail }) => detail.startsWith("SEARCH"))) throw refusal(problem);
  }
}
