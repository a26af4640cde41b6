import { createReadStream, mkdirSync } from "node:fs";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { MIB } from "@/lib/core/limits";
import { syncFolder } from "@/lib/store/sync-folder";
import type { BlobStore, ByteRange } from "./blob-store";

/** Blobs as files. Those given to `put` must be on the same file system. */
export class FolderBlobs implements BlobStore {
  constructor(private readonly folder: string) {
    mkdirSync(folder, { recursive: true });
  }

  async put(hash: string, file: string): Promise<void> {
    const handle = await open(file, "r+");
    await handle.sync().finally(() => handle.close());
    const path = this.pathOf(hash);
    await mkdir(dirname(path), { recursive: true });
    await rename(file, path);
    await Promise.all([syncFolder(dirname(path)), syncFolder(this.folder)]);
  }

  read(hash: string, range: ByteRange): Readable {
    return createReadStream(this.pathOf(hash), { ...range, highWaterMark: MIB });
  }

  remove(hash: string): Promise<void> {
    return rm(this.pathOf(hash), { force: true });
  }

  private pathOf(hash: string): string {
    return join(this.folder, hash.slice(0, 2), hash);
  }
}
