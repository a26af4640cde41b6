import { parseAsBoolean, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { Browse } from "./table-sql";
import { OPERATORS } from "./table-sql";

const BROWSE = {
  column: parseAsString.withDefault(""),
  operator: parseAsStringLiteral(OPERATORS).withDefault("contains"),
  value: parseAsString.withDefault(""),
  sort: parseAsString.withDefault(""),
  descending: parseAsBoolean.withDefault(false),
};

type Changes = { [Field in keyof Browse]?: Browse[Field] | null };

/** The open table's filter and order, in the address. `null` clears one field, or all. */
export function useBrowse(): [Browse, (changes: Changes | null) => unknown] {
  return useQueryStates(BROWSE);
}
