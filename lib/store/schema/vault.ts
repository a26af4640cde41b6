// What a vault keeps outside its history.
import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { primitives } from "./primitives";
import { apiKeys, groups } from "./workspace";

export const groupKeys = sqliteTable("group_keys", {
  group_name: text()
    .primaryKey()
    .references(() => groups.name, { onDelete: "cascade" }),
  /** Base64, sealed under the master key. */
  wrapped: text().notNull(),
});

export const dataKeys = sqliteTable("data_keys", {
  primitive: text()
    .primaryKey()
    .references(() => primitives.id, { onDelete: "cascade" }),
  /** Base64, sealed under the group's key. */
  wrapped: text().notNull(),
});

export const grants = sqliteTable(
  "grants",
  {
    id: text().primaryKey(),
    primitive: text()
      .notNull()
      .references(() => primitives.id, { onDelete: "cascade" }),
    api_key: text()
      .notNull()
      .references(() => apiKeys.id, { onDelete: "cascade" }),
    secret: text().notNull(),
    expires_at: integer(),
    created_at: integer().notNull(),
    /** The nearest grant that this one descends from through forks, and that still exists. */
    copied_from: text(),
  },
  (table) => [
    index("grants_by_primitive").on(table.primitive, table.id),
    index("grants_by_key").on(table.api_key, table.primitive),
    index("grants_by_original").on(table.copied_from),
    index("grants_expiring").on(table.expires_at).where(sql`expires_at is not null`),
  ],
);

export type GrantRow = typeof grants.$inferSelect;
