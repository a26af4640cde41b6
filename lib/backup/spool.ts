import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import type { App } from "@/lib/workspace/app";
import { dump, type Part } from "./dump";

/**
 * The parts of a backup, read from the store at full speed and kept on disk until they are asked
 * for. A read that waited for the client would keep SQLite's log growing, or PostgreSQL's dead rows.
 */
export async function* spooledParts(app: App): AsyncGenerator<Part> {
  const folder = await mkdtemp(join(app.tempDir, "backup-"));
  const waiting = new Readable({ objectMode: true, read() {} });
  const dumping = app.store
    .read(async (tx) => {
      let count = 0;
      for await (const { name, bytes } of dump(app, tx)) {
        if (waiting.destroyed) return;
        const file = join(folder, String(count++));
        await writeFile(file, bytes);
        waiting.push({ name, file });
      }
      waiting.push(null);
    })
    .catch((error) => waiting.destroy(error));
  try {
    for await (const { name, file } of waiting) {
      yield { name, bytes: await readFile(file) };
      await rm(file);
    }
  } finally {
    await dumping;
    await rm(folder, { recursive: true, force: true });
  }
}
