import { existsSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { StartupError } from "@/lib/core/errors";
import type { Inspection } from "@/lib/store/inspection";
import { readLastIds } from "./last-ids";
import { requireNativeModule } from "./native-module";
import { Readers } from "./readers";

function faultsOf(database: Database.Database): string[] {
  const column = (sql: string): string[] => database.prepare<[], string>(sql).pluck().all();
  return [
    ...column("PRAGMA integrity_check").filter((verdict) => verdict !== "ok"),
    ...column(
      `select distinct 'a row of ' || "table" || ' refers to one of ' || parent || ' that is gone'
       from pragma_foreign_key_check`,
    ),
  ];
}

export function inspectSqlite(folder: string): Inspection {
  const file = join(folder, "primitives.db");
  if (!existsSync(file)) {
    throw new StartupError(`${folder} is not a data folder; name one with --data`);
  }
  requireNativeModule();
  const database = new Database(file, { readonly: true });
  const readers = new Readers(file);
  return {
    read: (work) => readers.read(work).finally(() => readers.retire()),
    lastIds: readLastIds,
    engineFaults: async () => faultsOf(database),
    async close() {
      readers.close();
      // Last, since the last connection that may write would rewrite the file from its log.
      database.close();
    },
  };
}
