import { createReadStream, mkdirSync } from "node:fs";
import { copyFile, mkdir, open, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { newId } from "@/lib/core/ids";
import { DAY_MS, MIB } from "@/lib/core/limits";
import { syncFolder } from "@/lib/store/sync-folder";
import { type BlobStore, type ByteRange, blobPath } from "./blob-store";

/** The ending of a copy that is under way. */
const PARTIAL = ".partial";

function ignoring(code: string): (error: NodeJS.ErrnoException) => undefined {
  return (error) => {
    if (error.code !== code) throw error;
  };
}

async function syncAndRename(from: string, to: string): Promise<true> {
  const handle = await open(from, "r+");
  await handle.sync().finally(() => handle.close());
  await rename(from, to);
  return true;
}

/** Blobs as files, in a folder that other servers may share. */
export class FolderBlobs implements BlobStore {
  constructor(readonly place: string) {
    mkdirSync(place, { recursive: true });
  }

  async put(hash: string, file: string): Promise<void> {
    const path = this.pathOf(hash);
    await mkdir(dirname(path), { recursive: true });
    const isMoved = await syncAndRename(file, path).catch(ignoring("EXDEV"));
    if (!isMoved) await this.copyIn(file, path);
    await Promise.all([syncFolder(dirname(path)), syncFolder(this.place)]);
  }

  read(hash: string, range: ByteRange): Readable {
    return createReadStream(this.pathOf(hash), { ...range, highWaterMark: MIB });
  }

  async size(hash: string): Promise<number | undefined> {
    return (await stat(this.pathOf(hash)).catch(ignoring("ENOENT")))?.size;
  }

  remove(hash: string): Promise<void> {
    return rm(this.pathOf(hash), { force: true });
  }

  /** Removes what crashes left. A recent copy may be another server's, and still under way. */
  async removeOldCopies(): Promise<void> {
    for (const name of await readdir(this.place)) {
      if (!name.endsWith(PARTIAL)) continue;
      const path = join(this.place, name);
      const stats = await stat(path).catch(ignoring("ENOENT"));
      if (stats && stats.mtimeMs < Date.now() - DAY_MS) await rm(path, { force: true });
    }
  }

  /** From another file system. The blob's name never shows a part of it. */
  private async copyIn(file: string, path: string): Promise<void> {
    const copy = join(this.place, newId() + PARTIAL);
    try {
      await copyFile(file, copy);
      await syncAndRename(copy, path);
    } finally {
      await rm(copy, { force: true });
    }
  }

  private pathOf(hash: string): string {
    return join(this.place, blobPath(hash));
  }
}
