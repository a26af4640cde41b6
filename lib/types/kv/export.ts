import { pinnedItems } from "@/lib/primitives/export";
import type { ExportJob } from "@/lib/primitives/type-definition";
import { TableFile } from "@/lib/store/sqlite/table-file";
import type { Encoding } from "./entries";

export function exportKv(job: ExportJob): Promise<void> {
  return TableFile.write(job.path, async (file) => {
    const addRow = file.createTable("kv", {
      key: "TEXT PRIMARY KEY",
      // With no type, SQLite keeps JSON text as text and bytes as a BLOB.
      value: "NOT NULL",
      encoding: "TEXT NOT NULL",
      version: "INTEGER NOT NULL",
      expires_at: "INTEGER",
      created_at: "INTEGER NOT NULL",
      updated_at: "INTEGER NOT NULL",
    });
    for await (const items of pinnedItems<Encoding>(job)) {
      for (const item of items) addRow({ ...item, value: item.body, encoding: item.attrs });
    }
  });
}
