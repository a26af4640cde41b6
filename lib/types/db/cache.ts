import { constants, mkdirSync } from "node:fs";
import { copyFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { newId } from "@/lib/core/ids";
import { HOUR_MS, KIB, MAX_DB_CACHE_BYTES, MAX_DB_CACHE_FILES } from "@/lib/core/limits";
import type { ReadPinned } from "@/lib/primitives/type-definition";
import { type App, defineService } from "@/lib/workspace/app";
import { Overtaken } from "./commit";
import { type Root, readRoot } from "./pages";
import { sqlPool } from "./pool";
import { Replica } from "./replica";

/** A smaller file is as quickly fetched from the store. */
const MIN_COPIED_BYTES = 256 * KIB;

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

  /**
   * Lends out the file for `key`, as `read` sees the database now. One borrower at a time. Throws
   * `Overtaken` if the database changes meanwhile, but keeps what it has fetched.
   */
  async take(key: string, read: ReadPinned): Promise<Replica> {
    const root = await read(readRoot);
    const rested = this.resting.get(key);
    this.resting.delete(key);
    const replica = rested ?? (await this.newReplica(root));
    try {
      if (replica.root?.token !== root.token) {
        if (replica.root) await this.detach(replica);
        await replica.fetch(root, read, this.app.stopping);
      }
    } catch (error) {
      this.discard(replica);
      throw error;
    }
    if (replica.root) return replica;
    this.putBack(key, replica);
    throw new Overtaken();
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

  /**
   * A new branch or fork starts as a copy of its source's file, if that is resting and has not
   * changed since. The source is not held up: if it is written meanwhile, the copy is not trusted.
   */
  private async newReplica({ token, pageCount, pageSize }: Root): Promise<Replica> {
    const replica = new Replica(this.newPath());
    if (pageCount * pageSize < MIN_COPIED_BYTES) return replica;
    const twin = [...this.resting.values()].find(({ root }) => root?.token === token);
    if (!twin) return replica;
    const { path } = twin;
    try {
      await copyFile(path, replica.path, constants.COPYFILE_FICLONE);
      // Bringing a file back to an earlier token renames it.
      const isIntact = [...this.resting.values()].includes(twin) && twin.path === path;
      if (isIntact && twin.root?.token === token) return twin.describeCopy(replica.path);
    } catch (err) {
      this.app.log.debug({ err }, "a cache file could not be copied");
    }
    await rm(replica.path, { force: true });
    return replica;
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
