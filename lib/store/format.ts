import { readMigrationFiles } from "drizzle-orm/migrator";
import { StartupError } from "@/lib/core/errors";

/** Refuses data that a later release wrote. `newestApplied` is the date of its last migration. */
export function requireKnownFormat(
  place: string,
  newestApplied: number,
  migrationsFolder: string,
): void {
  if (newestApplied <= (readMigrationFiles({ migrationsFolder }).at(-1)?.folderMillis ?? 0)) return;
  throw new StartupError(
    `${place} is in a newer format than this release can read. Upgrade Primitives.`,
  );
}
