import { open } from "node:fs/promises";
import type { ExportJob } from "@/lib/primitives/type-definition";
import { TableFile } from "@/lib/store/sqlite/table-file";
import { readRoot } from "./pages";
import { Replica } from "./replica";

/** Two bytes of the header: 1 and 1 for a rollback journal, 2 and 2 for a write-ahead log. */
const JOURNAL_MODE_OFFSET = 18;

/** Needs no SQL, so it neither waits for a query nor holds one up. */
export async function exportDatabase({ path, read, signal }: ExportJob): Promise<void> {
  const root = await read(readRoot);
  await new Replica(path).fetch(root, read, signal);
  // SQLite opens a file of no bytes as well, but other programs look for the header.
  if (root.pageCount === 0) return TableFile.write(path, async () => {});
  // A file that asks for a log cannot be opened from memory or from a read-only folder.
  const file = await open(path, "r+");
  await file.write(Buffer.from([1, 1]), 0, 2, JOURNAL_MODE_OFFSET).finally(() => file.close());
}
