import { readSync } from "node:fs";
import { type FileHandle, open, rm } from "node:fs/promises";
import { join } from "node:path";
import { newId } from "@/lib/core/ids";
import { MIB } from "@/lib/core/limits";
import type { App } from "@/lib/workspace/app";

const BYTES_PER_WRITE = MIB;
/** One sync of gigabytes would hold up the database's own syncs behind it. */
const BYTES_PER_SYNC = 8 * MIB;

/** Bytes on their way in: in memory while they are few, and then in a temporary file. */
export class Spool {
  size = 0;
  private readonly pending: Buffer[] = [];
  private written = 0;
  private synced = 0;
  /** It runs while more bytes arrive. A failure shows at the next wait for it. */
  private syncing: Promise<void> | undefined;
  private temp: { path: string; file: FileHandle } | undefined;

  constructor(private readonly app: App) {}

  async append(chunk: Buffer): Promise<void> {
    this.pending.push(chunk);
    this.size += chunk.length;
    if (this.size - this.written >= BYTES_PER_WRITE) await this.flush();
  }

  /** All the bytes, for a spool that has not needed its file. */
  toBuffer(): Buffer {
    return Buffer.concat(this.pending);
  }

  /** Puts all the bytes in the file, and returns its path. */
  async toFile(): Promise<string> {
    const path = await this.flush();
    await this.syncing;
    return path;
  }

  /** After `toFile`. It does not wait, so that a write may call it: the bytes are still cached. */
  read(offset: number, size: number): Buffer {
    const bytes = Buffer.allocUnsafe(size);
    const found = this.temp && readSync(this.temp.file.fd, bytes, 0, size, offset);
    if (found !== size) throw new Error("the spool is cut short");
    return bytes;
  }

  async discard(): Promise<void> {
    const { temp } = this;
    if (temp) await Promise.all([temp.file.close(), rm(temp.path, { force: true })]);
  }

  private async flush(): Promise<string> {
    if (!this.temp) {
      const path = join(this.app.tempDir, newId());
      this.temp = { path, file: await open(path, "wx+") };
    }
    const { path, file } = this.temp;
    await file.writeFile(Buffer.concat(this.pending.splice(0)));
    this.written = this.size;
    if (this.written - this.synced >= BYTES_PER_SYNC) {
      await this.syncing;
      this.synced = this.written;
      this.syncing = file.datasync();
      this.syncing.catch(() => {});
    }
    return path;
  }
}
