import { contentChunks } from "@/lib/primitives/content/read";
import { pinnedItems } from "@/lib/primitives/export";
import type { ExportJob } from "@/lib/primitives/type-definition";
import { TableFile } from "@/lib/store/sqlite/table-file";
import { describeObject, type ObjectAttrs } from "./objects";

export function exportStorage(job: ExportJob): Promise<void> {
  return TableFile.write(job.path, async (file) => {
    const addObject = file.createTable("objects", {
      key: "TEXT PRIMARY KEY",
      content_type: "TEXT NOT NULL",
      size: "INTEGER NOT NULL",
      metadata: "TEXT NOT NULL",
      etag: "TEXT NOT NULL",
      sha256: "TEXT NOT NULL",
      created_at: "INTEGER NOT NULL",
      updated_at: "INTEGER NOT NULL",
    });
    const addChunk = file.createTable(
      "object_chunks",
      { key: "TEXT NOT NULL", seq: "INTEGER NOT NULL", data: "BLOB NOT NULL" },
      "PRIMARY KEY (key, seq)",
    );
    for await (const items of pinnedItems<ObjectAttrs>(job)) {
      for (const item of items) {
        addObject({ ...describeObject(item), metadata: JSON.stringify(item.attrs.metadata) });
        let seq = 0;
        for await (const data of contentChunks(job.app, item)) {
          job.signal.throwIfAborted();
          addChunk({ key: item.key, seq: seq++, data });
        }
      }
    }
  });
}
