/** Pragmas that only report, whatever their argument. */
const REPORTS = new Set([
  "collation_list",
  "compile_options",
  "foreign_key_check",
  "foreign_key_list",
  "function_list",
  "index_info",
  "index_list",
  "index_xinfo",
  "integrity_check",
  "module_list",
  "pragma_list",
  "quick_check",
  "table_info",
  "table_list",
  "table_xinfo",
]);

/** Settings that may be read, but are the server's to set. */
const READ_ONLY = new Set([
  "auto_vacuum",
  "encoding",
  "freelist_count",
  "journal_mode",
  "max_page_count",
  "page_count",
  "page_size",
  "schema_version",
]);

/** Settings that last for one call. */
const PER_CALL = new Set([
  "analysis_limit",
  "case_sensitive_like",
  "defer_foreign_keys",
  "foreign_keys",
  "legacy_alter_table",
  "recursive_triggers",
]);

/** Numbers that are kept in the database's header. */
const STORED = new Set(["application_id", "user_version"]);

export type PragmaEffect = "read" | "setting" | "write";

/** What a pragma does, or undefined if it is not allowed. */
export function pragmaEffect(name: string, hasArgument: boolean): PragmaEffect | undefined {
  if (REPORTS.has(name)) return "read";
  if (READ_ONLY.has(name)) return hasArgument ? undefined : "read";
  if (PER_CALL.has(name)) return hasArgument ? "setting" : "read";
  if (STORED.has(name)) return hasArgument ? "write" : "read";
  return name === "optimize" ? "write" : undefined;
}
