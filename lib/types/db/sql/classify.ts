import { ApiError } from "@/lib/core/errors";
import { keyword, type Token, tokenize, unquote } from "@/lib/core/sql-tokens";
import { pragmaEffect } from "./pragmas";

export type StatementKind =
  /** Reads or writes rows, and leaves nothing on the connection. */
  | "rows"
  /** Changes the schema or the header. */
  | "define"
  /** EXPLAIN, and pragmas that report. */
  | "inspect"
  | "setting"
  | "savepoint"
  // The rest never reach SQLite as written.
  | "begin"
  | "commit"
  | "vacuum"
  | "foreign_keys_off"
  | "foreign_keys_on"
  | "writable_schema_on"
  | "writable_schema_off";

const KINDS = new Map<string, StatementKind>([
  ...withKind("rows", "SELECT", "VALUES", "WITH", "INSERT", "REPLACE", "UPDATE", "DELETE"),
  ...withKind("define", "CREATE", "ALTER", "DROP", "ANALYZE", "REINDEX"),
  ...withKind("savepoint", "SAVEPOINT", "RELEASE"),
  ...withKind("begin", "BEGIN"),
  ...withKind("commit", "COMMIT", "END"),
]);

const TRANSACTION_WORDS =
  /^(BEGIN( DEFERRED| IMMEDIATE| EXCLUSIVE)?|COMMIT|END)( TRANSACTION( \w*)?)?$/;
const SWITCH_VALUES = new Map([
  ...["on", "true", "yes", "1"].map((value) => [value, "on"] as const),
  ...["off", "false", "no", "0"].map((value) => [value, "off"] as const),
]);

/**
 * The kind of one statement. Throws for any that is not on the allowlist. This comes before
 * SQLite sees the text, because merely preparing a pragma can apply it.
 */
export function classify(sql: string): StatementKind {
  const [first] = tokenize(sql);
  const verb = keyword(sql, first);
  const kind = KINDS.get(verb);
  if (kind && kind !== "begin" && kind !== "commit") return kind;
  if (verb === "EXPLAIN") return classifyExplain(sql);

  const tokens = [...tokenize(sql)];
  const words = tokens.map((token) => keyword(sql, token));
  if (kind && TRANSACTION_WORDS.test(words.join(" "))) return kind;
  switch (verb) {
    case "PRAGMA":
      return classifyPragma(sql, tokens);
    case "ROLLBACK":
      if (words.includes("TO")) return "savepoint";
      throw refusal("ROLLBACK is not allowed: a call is one transaction, undone by any error");
    case "VACUUM":
      if (/^VACUUM( MAIN)?$/.test(words.join(" "))) return "vacuum";
      throw refusal("VACUUM takes no file or schema here; export the database to get a copy");
    case "ATTACH":
    case "DETACH":
      throw refusal(`${verb} is not allowed: SQL can reach only its own database`);
    default: {
      const near = tokens[kind ? 1 : 0];
      throw refusal(`near "${sql.slice(near?.start, near?.end).slice(0, 100)}": syntax error`);
    }
  }
}

export function refusal(message: string): ApiError {
  return new ApiError("sql_error", message);
}

function classifyExplain(sql: string): StatementKind {
  const [, second, , fourth] = tokenize(sql);
  const subject = keyword(sql, second) === "QUERY" ? fourth : second;
  if (!subject) throw refusal("incomplete input");
  const kind = keyword(sql, subject) !== "EXPLAIN" && classify(sql.slice(subject.start));
  if (kind === "rows" || kind === "define" || kind === "inspect") return "inspect";
  throw refusal("EXPLAIN is not allowed for this statement");
}

function classifyPragma(sql: string, tokens: Token[]): StatementKind {
  const nameAt = keyword(sql, tokens[2]) === "." ? 3 : 1;
  const [name, ...rest] = tokens.slice(nameAt).map((token) => unquote(sql, token).toLowerCase());
  if (name === undefined) throw refusal("incomplete input");
  if (rest.length > 0 && (name === "foreign_keys" || name === "writable_schema")) {
    const [, value = ""] = /^(?:= |\( )(\w+)(?: \))?$/.exec(rest.join(" ")) ?? [];
    const state = SWITCH_VALUES.get(value);
    if (!state) throw refusal(`PRAGMA ${name} takes ON or OFF`);
    return `${name}_${state}`;
  }
  const effect = pragmaEffect(name, rest.length > 0);
  if (effect) return ({ read: "inspect", setting: "setting", write: "define" } as const)[effect];
  throw refusal(
    pragmaEffect(name, false)
      ? `PRAGMA ${name} can be read but not set: the server manages how the database is stored`
      : `PRAGMA ${name.slice(0, 100)} is not allowed`,
  );
}

function withKind(kind: StatementKind, ...verbs: string[]): [string, StatementKind][] {
  return verbs.map((verb) => [verb, kind]);
}
