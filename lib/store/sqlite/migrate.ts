import type Database from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { migrate } from "drizzle-orm/better-sqlite3/migrator";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { StartupError } from "@/lib/core/errors";

/** Brings the file to this release's format, and refuses one that a later release wrote. */
export function migrateSchema(database: Database.Database, migrationsFolder: string): void {
  migrate(drizzle(database), { migrationsFolder });
  const newestKnown = readMigrationFiles({ migrationsFolder }).at(-1)?.folderMillis ?? 0;
  const newestApplied = database
    .prepare("select max(created_at) from __drizzle_migrations")
    .pluck()
    .get() as number;
  if (newestApplied > newestKnown) {
    throw new StartupError(
      `${database.name} is in a newer format than this release can read. Upgrade Primitives.`,
    );
  }
}
