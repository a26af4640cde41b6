import { z } from "zod";
import { duration, name, rawJson, timestamp } from "@/lib/core/fields";
import {
  DEFAULT_SQL_TIMEOUT_MS,
  MAX_SQL_BATCH_STATEMENTS,
  MAX_SQL_PARAMS_BYTES,
  MAX_SQL_TIMEOUT_MS,
} from "@/lib/core/limits";
import { pageLimit, plainCursor } from "@/lib/core/pages";

export const MAIN_BRANCH = "main";

const branch = z
  .string()
  .nullish()
  .transform((given) => given ?? MAIN_BRANCH)
  .describe("The branch to use; main by default.");
const timeout = duration(1, MAX_SQL_TIMEOUT_MS)
  .nullish()
  .transform((given) => given ?? DEFAULT_SQL_TIMEOUT_MS)
  .describe("How long the call may run before it is stopped and undone; 10s by default.");

const statement = z.strictObject({
  sql: z.string().describe("One statement in SQLite's dialect."),
  params: rawJson(MAX_SQL_PARAMS_BYTES)
    .refine(({ text }) => /^[[{]|^null$/.test(text), "must be an array or an object")
    .optional()
    .describe('An array for `?`, or an object for `:name`. A BLOB is `{ "base64": "…" }`.'),
});

export const ListTables = z.strictObject({ branch });

export const SqlQuery = statement.extend({ branch, timeout });
export type SqlQuery = z.infer<typeof SqlQuery>;

const batchSize = `must hold 1 to ${MAX_SQL_BATCH_STATEMENTS} statements`;
export const SqlBatch = z.strictObject({
  statements: z.array(statement).min(1, batchSize).max(MAX_SQL_BATCH_STATEMENTS, batchSize),
  branch,
  timeout,
});
export type SqlBatch = z.infer<typeof SqlBatch>;

export const SqlScript = z.strictObject({
  sql: z.string().describe("A script, such as a migration or the output of `.dump`."),
  branch,
  timeout,
});
export type SqlScript = z.infer<typeof SqlScript>;

export const ListBranches = z.strictObject({
  limit: pageLimit(),
  cursor: plainCursor(/^[a-z0-9._-]+$/),
});
export type ListBranches = z.infer<typeof ListBranches>;

export const CreateBranch = z.strictObject({
  name,
  from: branch.describe("The branch to copy; main by default."),
});
export type CreateBranch = z.infer<typeof CreateBranch>;

export const BranchParams = z.object({ name: z.string() });

export const SqlResult = z.object({
  columns: z.array(z.string()),
  rows: z.array(z.array(z.unknown())),
  changes: z.int().describe("Rows that the statement inserted, updated or deleted."),
  last_insert_rowid: z
    .int()
    .meta({ format: "int64", description: "The rowid of this call's latest insert, or 0." }),
});

export const SqlResults = z.object({ data: z.array(SqlResult) });
export const SqlChanges = SqlResult.pick({ changes: true });

export const TableInfo = z.object({
  name: z.string(),
  type: z.enum(["table", "view", "virtual"]),
  sql: z.string(),
  without_rowid: z.boolean(),
  columns: z.array(
    z.object({
      name: z.string(),
      type: z.string(),
      not_null: z.boolean(),
      default: z.string().nullable().describe("The default's SQL text."),
      primary_key: z.int().describe("The column's place in the primary key from 1, or 0."),
      generated: z.boolean(),
    }),
  ),
  indexes: z.array(
    z.object({
      name: z.string(),
      unique: z.boolean(),
      partial: z.boolean(),
      columns: z.array(z.string().nullable()).describe("An expression is null."),
    }),
  ),
  foreign_keys: z.array(
    z.object({
      columns: z.array(z.string()),
      table: z.string(),
      references: z.array(z.string().nullable()).describe("Null stands for the primary key."),
      on_update: z.string(),
      on_delete: z.string(),
    }),
  ),
});
export type TableInfo = z.infer<typeof TableInfo>;

export const BranchInfo = z.object({
  name: z.string(),
  from: z.string().nullable().describe("The branch that it was copied from."),
  created_at: timestamp,
  size_bytes: z.int(),
});
export type BranchInfo = z.infer<typeof BranchInfo>;

const TableSchema = z.object({
  type: TableInfo.shape.type,
  sql: z.string().describe("The statements that make it, its indexes and its triggers."),
});
export type TableSchema = z.infer<typeof TableSchema>;

const changeKind = z.enum(["added", "changed", "removed"]);
const row = z.array(z.unknown()).nullable();

export const RowDifferences = z.object({
  columns: z.array(z.string()).describe("Of both sides. A column that a side lacks is null there."),
  key: z.array(z.string()).describe("The columns by which rows are matched."),
  added: z.int(),
  changed: z.int(),
  removed: z.int(),
  data: z.array(z.object({ change: changeKind, before: row, after: row })),
  truncated: z.boolean().describe("`data` leaves rows out. The counts never do."),
});
export type RowDifferences = z.infer<typeof RowDifferences>;

/** An item of a database's diff. */
export const TableDifference = z.object({
  key: z.string().describe("The name of a table or a view."),
  change: changeKind,
  before: TableSchema.nullable(),
  after: TableSchema.nullable(),
  rows: RowDifferences.nullable().describe(
    "Null for a view, or a virtual table that cannot be read.",
  ),
});
export type TableDifference = z.infer<typeof TableDifference>;
