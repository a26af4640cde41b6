import { once } from "node:events";
import { closeSync, fdatasync, fdatasyncSync, openSync } from "node:fs";
import { resolve } from "node:path";
import { Worker } from "node:worker_threads";
import type Database from "better-sqlite3";
import { isDiskFull } from "@/lib/store/disk-full";

const CHECKPOINT_PAGES = 16_000;
const MAX_LOG_PAGES = 28_000;
const LAST_PASS_PAGES = 200;
const MAX_PASSES = 4;
/** Counting the pages costs as much as a small write. */
const COUNT_EVERY_MS = 10;

interface PageCounts {
  log: number;
  checkpointed: number;
}

/**
 * Does the waiting for the disk that SQLite would do on the request thread: the sync that makes a
 * commit durable, as `synchronous=FULL` would, and checkpoints.
 */
export class WriteAheadLog {
  /** SQLite takes no locks on this file, so a second descriptor cannot disturb any. */
  private readonly descriptor: number;
  private readonly countPages: Database.Statement<[], PageCounts>;
  private worker: Worker | undefined;
  private copying: Promise<void> | undefined;
  private passes = 0;
  private nextCountAt = 0;
  private pagesAtLastTry = 0;

  constructor(
    private readonly database: Database.Database,
    private readonly workersDir: string,
  ) {
    database.pragma("synchronous = NORMAL");
    database.pragma("wal_autocheckpoint = 0");
    this.countPages = database.prepare("PRAGMA wal_checkpoint(NOOP)");
    this.descriptor = openSync(`${database.name}-wal`, "r+");
    // A killed server may have left a commit that it never synced, and that reads would now show.
    fdatasyncSync(this.descriptor);
  }

  sync(): Promise<void> {
    return new Promise((done) =>
      fdatasync(this.descriptor, (error) => {
        // Nothing says what reached the disk, and a retry could report success falsely.
        // Ending the process lets SQLite recover from what is really there.
        if (error) throw error;
        done();
      }),
    );
  }

  /**
   * Call it between commits. A checkpoint runs in passes beside later writes, each copying what
   * came during the one before. Writes wait only for the last, after which the log can start again
   * from its beginning; it then resolves to true.
   */
  async checkpointIfDue(): Promise<boolean> {
    if (this.passes === 0 && performance.now() < this.nextCountAt) return false;
    this.nextCountAt = performance.now() + COUNT_EVERY_MS;
    const { log: pages, checkpointed } = this.countPages.get() as PageCounts;
    if (pages < this.pagesAtLastTry) this.pagesAtLastTry = 0;
    const growth = pages - this.pagesAtLastTry;
    // Writes that outrun the disk must slow down, or the log would grow without bound.
    const isOverdue = growth >= MAX_LOG_PAGES;
    if (growth < CHECKPOINT_PAGES || (this.copying && !isOverdue)) return false;
    if (!isOverdue && pages - checkpointed > LAST_PASS_PAGES && this.passes++ < MAX_PASSES) {
      this.copyBesideWrites();
      return false;
    }
    this.passes = 0;
    // A long read can keep the log from starting again; it is then left to grow a while.
    this.pagesAtLastTry = pages;
    await this.copying;
    await this.copy();
    return true;
  }

  copyBesideWrites(): void {
    this.copying ??= this.copy().then(() => {
      this.copying = undefined;
    });
  }

  /** Gives the log's space back, and the database's free end. False if that cannot be done now. */
  async empty(retireReads: () => void): Promise<boolean> {
    retireReads();
    await this.copying;
    await this.copy();
    // Those that began during the copy still use the log.
    retireReads();
    try {
      return this.database.pragma("wal_checkpoint(TRUNCATE)", { simple: true }) === 0;
    } catch (error) {
      if (isDiskFull(error)) return false;
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.copying;
    await this.worker?.terminate();
    closeSync(this.descriptor);
  }

  private async copy(): Promise<void> {
    const script = resolve(this.workersDir, "checkpoint.worker.js");
    this.worker ??= new Worker(script, { workerData: this.database.name });
    this.worker.postMessage(null);
    await once(this.worker, "message");
  }
}
