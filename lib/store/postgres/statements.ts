// Queries and their values, as PostgreSQL takes them.
import type { Placeholder } from "drizzle-orm";
import { ApiError } from "@/lib/core/errors";
import type { Query } from "@/lib/store/query";
import { PgDialect } from "./driver";

export interface Statement {
  /** The driver prepares a named statement once per connection. */
  name: string;
  text: string;
  paramNames: string[];
}

const dialect = new PgDialect();
const singles = new WeakMap<object, Statement>();
const plurals = new WeakMap<object, Statement>();
let statementCount = 0;

/** PostgreSQL's own refusal would end a transaction that other callers share. */
export function requireStorable(value: unknown): unknown {
  if (typeof value === "string" && value.includes("\0")) {
    throw new ApiError("invalid_request", "a name or a filter holds the character U+0000");
  }
  if (typeof value === "number" && !(Number.isInteger(value) && Math.abs(value) < 2 ** 63)) {
    throw new RangeError(`${value} is not a 64-bit integer`);
  }
  return value;
}

export function statementOf<Params>(query: Query<Params, unknown>): Statement {
  let statement = singles.get(query);
  if (!statement) {
    const { sql, params } = dialect.sqlToQuery(query.sql);
    const paramNames = params.map((placeholder) => (placeholder as Placeholder).name);
    statement = { name: `q${++statementCount}`, text: sql, paramNames };
    singles.set(query, statement);
  }
  return statement;
}

/**
 * A point query for many cases at once, since a statement costs far more than a row. It takes a
 * list for each parameter. A row ends with its case's place in the lists, from 1.
 */
export function pluralOf<Params>(query: Query<Params, unknown>, sample: Params): Statement {
  let statement = plurals.get(query);
  if (!statement) {
    const single = statementOf(query);
    const paramNames = [...new Set(single.paramNames)];
    const lists = paramNames.map((name, at) => {
      const type = typeof sample[name as keyof Params] === "number" ? "bigint" : "text";
      return `$${at + 1}::${type}[]`;
    });
    const each = single.text.replace(
      /\$(\d+)/g,
      (_, place) => `given.p${paramNames.indexOf(single.paramNames[place - 1] as string)}`,
    );
    const text = `
      select found.*, given.place
      from unnest(${lists}) with ordinality as given(${lists.map((_, at) => `p${at}`)}, place),
        lateral (select * from (${each}) as matching limit 1) as found`;
    statement = { name: `${single.name} for many`, text, paramNames };
    plurals.set(query, statement);
  }
  return statement;
}
