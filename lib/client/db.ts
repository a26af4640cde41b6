import { fromUint8Array, toUint8Array } from "js-base64";
import { invalid } from "./encode";
import type { BranchInfo, SqlResult } from "./generated/types";
import { Handle } from "./handle";
import type { List } from "./list";
import type { AnswerOf, CallOptions, Options } from "./operations";

/** An integer past 2^53 is a `bigint`, and a BLOB is a `Uint8Array`. */
export type SqlValue = null | number | bigint | string | Uint8Array;
export type SqlParams = (SqlValue | boolean)[] | Record<string, SqlValue | boolean>;

export interface Rows extends SqlResult {
  rows: SqlValue[][];
}

/** The calls that act on one branch. */
export type Branch = Pick<Db, "query" | "all" | "batch" | "exec" | "tables">;

function encodeValue(value: unknown, name: string | number): unknown {
  // JSON would turn each of these into NULL without a word.
  if (value === undefined || (typeof value === "number" && !Number.isFinite(value))) {
    throw invalid(`params.${name}`, `must not be ${value}`);
  }
  return value instanceof Uint8Array ? { base64: fromUint8Array(value) } : value;
}

function encode(params: SqlParams | undefined): unknown {
  if (Array.isArray(params)) return params.map(encodeValue);
  if (typeof params !== "object" || params === null) return params;
  return Object.fromEntries(
    Object.entries(params).map(([name, value]) => [name, encodeValue(value, name)]),
  );
}

function decode(result: SqlResult): Rows {
  for (const row of result.rows) {
    row.forEach((cell, index) => {
      if (typeof cell === "object" && cell)
        row[index] = toUint8Array((cell as { base64: string }).base64);
    });
  }
  return result as Rows;
}

export class Db extends Handle {
  /** One statement. Each row is an array, in the order of `columns`. */
  async query(
    sql: string,
    params?: SqlParams,
    options?: Options<"db.query", "sql" | "params">,
  ): Promise<Rows> {
    return decode(await this.call("db.query", {}, { ...options, sql, params: encode(params) }));
  }

  /** Like `query`, with each row as an object. */
  async all<Row = Record<string, SqlValue>>(...call: Parameters<Db["query"]>): Promise<Row[]> {
    const { columns, rows } = await this.query(...call);
    return rows.map(
      (row) => Object.fromEntries(columns.map((name, index) => [name, row[index]])) as Row,
    );
  }

  /** Several statements as one transaction. */
  async batch(
    statements: { sql: string; params?: SqlParams }[],
    options?: Options<"db.batch", "statements">,
  ): Promise<Rows[]> {
    const encoded = statements.map((statement) => ({
      ...statement,
      params: encode(statement.params),
    }));
    return (await this.call("db.batch", {}, { ...options, statements: encoded })).data.map(decode);
  }

  /** A script, such as a migration, as one transaction. */
  exec(sql: string, options?: Options<"db.exec", "sql">): Promise<AnswerOf<"db.exec">> {
    return this.call("db.exec", {}, { ...options, sql });
  }

  async tables(options?: Options<"db.tables">): Promise<AnswerOf<"db.tables">["data"]> {
    return (await this.call("db.tables", {}, options)).data;
  }

  branch(name: string): Branch {
    return this.another(this.id, { ...this.scope, branch: name });
  }

  async createBranch(name: string, options?: Options<"branch.create", "name">): Promise<Branch> {
    await this.call("branch.create", {}, { ...options, name });
    return this.branch(name);
  }

  branches(options?: Options<"branch.list">): List<AnswerOf<"branch.list">> {
    return this.paged("branch.list", {}, options);
  }

  deleteBranch(name: string, options?: CallOptions): Promise<void> {
    return this.call("branch.delete", { name }, options);
  }

  /** Makes `main` a copy of the branch. */
  promote(name: string, options?: CallOptions): Promise<BranchInfo> {
    return this.call("branch.promote", { name }, options);
  }
}
