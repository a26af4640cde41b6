import { mkdirSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { newId } from "@/lib/core/ids";
import { HOUR_MS, MAX_DB_CACHE_BYTES, MAX_DB_CACHE_FILES } from "@/lib/core/limits";
import type { ReadPinned } from "@/lib/primitives/type-definition";
import { type App, defineService } from "@/lib/workspace/app";
import { readRoot } from "./pages";
import { sqlPool } from "./pool";
import { Replica } from "./replica";

/** The files that SQL runs on. Any of them can be dropped, and all are at a restart. */
class FileCache {
  private readonly folder: string;
  /** A file that is in use is not in here, so it cannot be evicted. */
  private readonly resting = new LRUCache<string, Replica>({
    max: MAX_DB_CACHE_FILES,
    maxSize: MAX_DB_CACHE_BYTES,
    sizeCalculation: ({ root }) => Math.max(1, root ? root.pageCount * root.pageSize : 0),
    ttl: HOUR_MS,
    dispose: (replica, _key, reason) => reason !== "delete" && this.discard(replica),
  });
  private readonly sweeper = setInterval(() => this.resting.purgeStale(), HOUR_MS / 4).unref();

  constructor(private readonly app: App) {
    this.folder = join(app.tempDir, "sql");
    mkdirSync(this.folder, { recursive: true });
  }

  /** Lends out the file for `key`, as `read` sees the database now. One borrower at a time. */
  async take(key: string, read: ReadPinned): Promise<Replica> {
    let root = await read(readRoot);
    const replica = this.resting.get(key) ?? new Replica(this.newPath());
    this.resting.delete(key);
    try {
      while (replica.root?.token !== root.token) {
        if (replica.root) await this.detach(replica);
        await replica.fetch(root, read, this.app.stopping);
        if (!replica.root) root = await read(readRoot);
      }
      return replica;
    } catch (error) {
      this.discard(replica);
      throw error;
    }
  }

  putBack(key: string, replica: Replica): void {
    this.resting.set(key, replica);
  }

  /** Renames the file and drops its log, so that no connection to it is ever used again. */
  async detach(replica: Replica): Promise<void> {
    const [before, after] = [replica.path, this.newPath()];
    await rename(before, after);
    replica.path = after;
    this.remove(before);
  }

  discard(replica: Replica): void {
    this.remove(replica.path);
  }

  /** Drops the resting files whose keys start with `prefix`. */
  forget(prefix: string): void {
    for (const [key, replica] of [...this.resting.entries()]) {
      if (key.startsWith(prefix) && this.resting.delete(key)) this.discard(replica);
    }
  }

  close(): void {
    clearInterval(this.sweeper);
  }

  private newPath(): string {
    return join(this.folder, `${newId()}.db`);
  }

  private remove(path: string): void {
    sqlPool(this.app).release(path);
    removeDatabaseFile(path).catch((err) => this.app.log.warn({ err }, "a cache file was left"));
  }
}

export const fileCache = defineService("sql files", (app) => new FileCache(app));

/** The key of a branch's file. With no branch, it is the prefix of all of a primitive's. */
export function cacheKey(primitiveId: string, branch?: string): string {
  return branch === undefined ? `${primitiveId}/` : `${primitiveId}/${JSON.stringify(branch)}`;
}

async function removeDatabaseFile(path: string): Promise<void> {
  await Promise.all(["", "-wal", "-shm"].map((suffix) => rm(path + suffix, { force: true })));
}
