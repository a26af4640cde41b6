import { sql } from "drizzle-orm";
import { blob, index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

export const lines = sqliteTable(
  "lines",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    parent: integer(),
    parent_epoch: integer(),
    /** Where writes go. Epoch 0 of a child is kept for folds. */
    epoch: integer().notNull(),
    /** Nothing but the head sees rows above this epoch, so a write may replace them. */
    held_epoch: integer().notNull(),
    is_head: integer().notNull().default(1),
    /** Set while a large write fills `epoch`; readers stay one epoch back. */
    is_staged: integer().notNull().default(0),
    is_receiving_fold: integer().notNull().default(0),
    row_count: integer().notNull().default(0),
    /** How often clean-up was asked for since it last finished, and for which epochs. */
    chores: integer().notNull().default(0),
    chore_from: integer(),
    chore_to: integer(),
  },
  (table) => [
    index("lines_children").on(table.parent, table.parent_epoch),
    index("lines_with_chores").on(table.id).where(sql`chores > 0`),
    index("lines_staged").on(table.id).where(sql`is_staged = 1`),
  ],
);

// A rowid table: without one, reads beside large values are many times slower.
export const records = sqliteTable(
  "records",
  {
    line: integer().notNull(),
    key: text().notNull(),
    epoch: integer().notNull(),
    /** Null in a tombstone. It comes before the body so that it can be read without it. */
    meta: text(),
    text: text(),
    bytes: blob({ mode: "buffer" }),
    /** The hash of a blob that must last as long as this row. */
    blob_hash: text(),
  },
  (table) => [
    uniqueIndex("records_by_key").on(table.line, table.key, table.epoch),
    index("records_by_epoch").on(table.line, table.epoch, table.key).where(sql`epoch > 0`),
    index("records_by_blob").on(table.blob_hash).where(sql`blob_hash is not null`),
  ],
);

/** Blobs that may be garbage: a row that named one has gone, or a request is using it. */
export const looseBlobs = sqliteTable(
  "loose_blobs",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    hash: text().notNull(),
    /** Until this time, another server may be using the blob. */
    keep_until: integer().notNull().default(0),
    /** Clean-up is removing the blob, so an upload of it must wait. */
    is_going: integer().notNull().default(0),
  },
  (table) => [
    index("loose_blobs_by_hash").on(table.hash),
    index("loose_blobs_due").on(table.keep_until, table.id),
  ],
);

/** One row, with the id that also marks the folder or bucket of this workspace's blobs. */
export const blobPlace = sqliteTable("blob_place", {
  id: text().primaryKey(),
  is_marked: integer().notNull(),
});

export const pins = sqliteTable(
  "pins",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    line: integer().notNull(),
    epoch: integer().notNull(),
    expires_at: integer(),
  },
  (table) => [
    index("pins_by_view").on(table.line, table.epoch),
    index("pins_expiring").on(table.expires_at).where(sql`expires_at is not null`),
  ],
);

export type LineRow = typeof lines.$inferSelect;
export type PinRow = typeof pins.$inferSelect;
