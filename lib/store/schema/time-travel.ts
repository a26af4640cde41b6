import {
  index,
  integer,
  primaryKey,
  sqliteTable,
  text,
  uniqueIndex,
} from "drizzle-orm/sqlite-core";
import { groups } from "./workspace";

/** A primitive as it was just before its last restore, promote, merge or undo. */
export const undoPoints = sqliteTable("undo_points", {
  primitive: text().primaryKey(),
  /** It expires by itself, and the row then counts for nothing. */
  pin: integer().notNull(),
  action: text().notNull(),
  /** A JSON list. */
  tools: text().notNull(),
  is_account_only: integer().notNull(),
  created_at: integer().notNull(),
});

/** A fork's first pin is where it began; each later one is the fork as a merge took it. */
export const forkBases = sqliteTable(
  "fork_bases",
  {
    pin: integer().primaryKey(),
    fork: text().notNull(),
    source: text().notNull(),
  },
  (table) => [
    index("fork_bases_by_fork").on(table.fork, table.pin),
    index("fork_bases_by_source").on(table.source),
  ],
);

export const checkpoints = sqliteTable(
  "checkpoints",
  {
    id: text().primaryKey(),
    group_name: text()
      .notNull()
      .references(() => groups.name, { onDelete: "cascade" }),
    name: text(),
    created_at: integer().notNull(),
    made_by: text({ enum: ["account", "scoped", "schedule"] }).notNull(),
  },
  (table) => [
    uniqueIndex("checkpoints_by_name").on(table.group_name, table.name),
    index("checkpoints_by_group").on(table.group_name, table.id),
  ],
);

export const rememberedAnswers = sqliteTable(
  "remembered_answers",
  {
    api_key: text().notNull(),
    idempotency_key: text().notNull(),
    /** A hash of the request. */
    fingerprint: text().notNull(),
    expires_at: integer().notNull(),
    answer: text().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.api_key, table.idempotency_key] }),
    index("remembered_answers_expiring").on(table.expires_at),
  ],
);

export type UndoPointRow = typeof undoPoints.$inferSelect;
export type ForkBaseRow = typeof forkBases.$inferSelect;
export type CheckpointRow = typeof checkpoints.$inferSelect;
export type RememberedAnswerRow = typeof rememberedAnswers.$inferSelect;
