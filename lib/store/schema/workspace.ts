import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const workspace = sqliteTable("workspace", {
  id: integer().primaryKey(),
  plan: text({ enum: ["starter", "pro", "team", "enterprise"] }).notNull(),
  storage_cap_bytes: integer(),
  audit_retention_ms: integer().notNull(),
  master_key_check: text().notNull(),
});

export const groups = sqliteTable(
  "groups",
  {
    name: text().primaryKey(),
    created_at: integer().notNull(),
    primitives: integer().notNull(),
    size_bytes: integer().notNull(),
    max_bytes: integer(),
    checkpoint_every_ms: integer(),
    checkpoint_keep: integer(),
    next_checkpoint_at: integer(),
  },
  (table) => [
    index("groups_due").on(table.next_checkpoint_at).where(sql`next_checkpoint_at is not null`),
  ],
);

export const apiKeys = sqliteTable(
  "api_keys",
  {
    id: text().primaryKey(),
    name: text().notNull(),
    hash: text().notNull().unique(),
    prefix: text().notNull(),
    /** Null for an account key. */
    group_name: text().references(() => groups.name, { onDelete: "cascade" }),
    /** A JSON list, or null for all tools. */
    tools: text(),
    disabled: integer().notNull(),
    from_environment: integer().notNull(),
    created_at: integer().notNull(),
    expires_at: integer(),
    last_used_at: integer(),
  },
  (table) => [index("api_keys_by_group").on(table.group_name, table.id)],
);

export const sessions = sqliteTable(
  "sessions",
  {
    hash: text().primaryKey(),
    api_key: text()
      .notNull()
      .references(() => apiKeys.id, { onDelete: "cascade" }),
    expires_at: integer().notNull(),
  },
  (table) => [index("sessions_by_key").on(table.api_key)],
);

export const audit = sqliteTable(
  "audit",
  {
    id: integer().primaryKey(),
    at: integer().notNull(),
    actor_id: text().notNull(),
    actor_name: text().notNull(),
    group_name: text(),
    primitive: text(),
    primitive_name: text(),
    action: text().notNull(),
    /** Each target between line feeds, which no target can hold. */
    targets: text().notNull(),
    /** Every key with this prefix may have changed too. */
    covers: text(),
    status: integer().notNull(),
    /** Whether watchers are told of it. */
    changes_data: integer().notNull().default(0),
  },
  (table) => [index("audit_by_primitive").on(table.primitive, table.id)],
);

export const usage = sqliteTable(
  "usage",
  {
    hour: integer().notNull(),
    primitive: text().notNull(),
    group_name: text().notNull(),
    operations: integer().notNull(),
    errors: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.hour, table.primitive] }),
    index("usage_by_primitive").on(table.primitive, table.hour),
    index("usage_by_group").on(table.group_name, table.hour),
  ],
);

export type WorkspaceRow = typeof workspace.$inferSelect;
export type GroupRow = typeof groups.$inferSelect;
export type ApiKeyRow = typeof apiKeys.$inferSelect;
export type SessionRow = typeof sessions.$inferSelect;
export type AuditRow = typeof audit.$inferSelect;
export type UsageRow = typeof usage.$inferSelect;
