import type Database from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { migrate } from "drizzle-orm/better-sqlite3/migrator";
import { requireKnownFormat } from "@/lib/store/format";

/** Brings the file to this release's format. */
export function migrateSchema(database: Database.Database, migrationsFolder: string): void {
  migrate(drizzle(database), { migrationsFolder });
  const newest = database.prepare("select max(created_at) from __drizzle_migrations").pluck().get();
  requireKnownFormat(database.name, newest as number, migrationsFolder);
}
