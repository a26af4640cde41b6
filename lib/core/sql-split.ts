import { keyword, tokenize } from "./sql-tokens";

export interface SqlPiece {
  /** One statement, without its final semicolon. */
  text: string;
  /** Where it starts in the script. */
  offset: number;
}

const TRIGGER = /^(EXPLAIN (QUERY PLAN )?)?CREATE (TEMP |TEMPORARY )?TRIGGER /;
const HEAD_TOKENS = 6;

/** The statements of a script. A trigger's body holds semicolons, and ends at `; END`. */
export function* splitStatements(sql: string): Generator<SqlPiece> {
  let offset = 0;
  let end = 0;
  let count = 0;
  let head = "";
  let afterSemicolon = false;
  let afterBody = false;
  for (const token of tokenize(sql)) {
    const semicolon = token.kind === "symbol" && sql[token.start] === ";";
    if (semicolon && (afterBody || !TRIGGER.test(head))) {
      if (count > 0) yield { text: sql.slice(offset, end), offset };
      count = 0;
      head = "";
      afterSemicolon = afterBody = false;
      continue;
    }
    if (count === 0) offset = token.start;
    if (count++ < HEAD_TOKENS) head += `${keyword(sql, token)} `;
    afterBody ||= afterSemicolon && keyword(sql, token) === "END";
    afterSemicolon = semicolon;
    end = token.end;
  }
  if (count > 0) yield { text: sql.slice(offset, end), offset };
}
