import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { type Pack, pack } from "tar-stream";

async function addFolder(archive: Pack, folder: string, prefix: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const [path, name] = [join(folder, entry.name), prefix + entry.name];
    if (entry.isFile()) {
      const { size } = await stat(path);
      await pipeline(createReadStream(path), archive.entry({ name, size }) as unknown as Writable);
    } else if (entry.isDirectory()) {
      archive.entry({ name, type: "directory" });
      await addFolder(archive, path, `${name}/`);
    } else {
      // Links are not followed. The server lists these as skipped.
      archive.entry({ name, type: "fifo" });
    }
  }
}

/** A folder's content as a tar, read only as fast as it is taken. */
export function packFolder(folder: string): AsyncIterable<Uint8Array> {
  const archive = pack();
  addFolder(archive, folder, "").then(
    () => archive.finalize(),
    (error) => archive.destroy(error),
  );
  return archive as AsyncIterable<Uint8Array>;
}
