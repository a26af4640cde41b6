import { sql } from "drizzle-orm";
import {
  index,
  integer,
  primaryKey,
  sqliteTable,
  text,
  uniqueIndex,
} from "drizzle-orm/sqlite-core";
import { PRIMITIVE_TYPES } from "@/lib/core/tools";
import { groups } from "./workspace";

export const primitives = sqliteTable(
  "primitives",
  {
    id: text().primaryKey(),
    group_name: text()
      .notNull()
      .references(() => groups.name),
    type: text({ enum: PRIMITIVE_TYPES }).notNull(),
    name: text().notNull(),
    created_at: integer().notNull(),
    paused: integer().notNull(),
    /** The head of its data. */
    line: integer().notNull(),
    /** The last version given out. It is outside the history, so a restore never lowers it. */
    version: integer().notNull(),
    /** Copies of the head's totals, for lists and for the expiry sweeper. */
    size_bytes: integer().notNull(),
    due_at: integer(),
    source_id: text(),
    /** JSON: the source as it was at the fork. */
    forked_from: text(),
    /** When a fork is deleted. */
    expires_at: integer(),
  },
  (table) => [
    uniqueIndex("primitives_by_name").on(table.name, table.group_name, table.type),
    index("primitives_by_group").on(table.group_name, table.id),
    index("primitives_by_source").on(table.source_id, table.id).where(sql`source_id is not null`),
    index("primitives_expiring").on(table.expires_at).where(sql`expires_at is not null`),
    index("primitives_due").on(table.due_at).where(sql`due_at is not null`),
    index("primitives_by_type").on(table.type, table.id),
    index("primitives_by_group_and_type").on(table.group_name, table.type, table.id),
    index("primitives_by_name_and_id").on(table.name, table.id),
  ],
);

export const snapshots = sqliteTable(
  "snapshots",
  {
    id: text().primaryKey(),
    primitive: text()
      .notNull()
      .references(() => primitives.id),
    name: text(),
    created_at: integer().notNull(),
    pin: integer().notNull(),
    checkpoint: text(),
  },
  (table) => [
    uniqueIndex("snapshots_by_name").on(table.primitive, table.name),
    index("snapshots_by_primitive").on(table.primitive, table.pin),
    index("snapshots_by_checkpoint").on(table.checkpoint).where(sql`checkpoint is not null`),
  ],
);

/** A database's heads besides its main one. */
export const branches = sqliteTable(
  "branches",
  {
    primitive: text()
      .notNull()
      .references(() => primitives.id),
    name: text().notNull(),
    /** The name of the branch that it was copied from. */
    source: text().notNull(),
    created_at: integer().notNull(),
    line: integer().notNull(),
    size_bytes: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.primitive, table.name] })],
);

export type BranchRow = typeof branches.$inferSelect;
export type PrimitiveRow = typeof primitives.$inferSelect;
export type SnapshotRow = typeof snapshots.$inferSelect;
