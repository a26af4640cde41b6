import { once } from "node:events";
import { closeSync, fdatasync, fdatasyncSync, openSync } from "node:fs";
import { resolve } from "node:path";
import { Worker } from "node:worker_threads";
import type Database from "better-sqlite3";

const CHECKPOINT_PAGES = 8000;

/**
 * Does the waiting for the disk that SQLite would do on the request thread: the sync that makes a
 * commit durable, as `synchronous=FULL` would, and checkpoints.
 */
export class WriteAheadLog {
  /** SQLite takes no locks on this file, so a second descriptor cannot disturb any. */
  private readonly descriptor: number;
  private readonly countPages: Database.Statement<[], { log: number }>;
  private worker: Worker | undefined;
  private copying: Promise<void> | undefined;
  private isMostlyCopied = false;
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
   * Call it between commits. Most of a checkpoint runs beside later writes. They wait only for its
   * last part, after which the log can start again from its beginning; it then resolves to true.
   */
  async checkpointIfDue(): Promise<boolean> {
    const pages = this.countPages.get()?.log ?? 0;
    if (pages < this.pagesAtLastTry) this.pagesAtLastTry = 0;
    // Writes that outrun the disk must slow down, or the log would grow without bound.
    if (pages >= this.pagesAtLastTry + 2 * CHECKPOINT_PAGES) await this.copying;
    if (this.copying) return false;
    if (this.isMostlyCopied) {
      this.isMostlyCopied = false;
      // A long read can keep the log from starting again; it is then left to grow a while.
      this.pagesAtLastTry = pages;
      await this.copy();
      return true;
    }
    if (pages >= this.pagesAtLastTry + CHECKPOINT_PAGES) {
      this.copying = this.copy().then(() => {
        this.copying = undefined;
        this.isMostlyCopied = true;
      });
    }
    return false;
  }

  /** Gives the log's space back, and the database's free end. False if a read is in the way. */
  async empty(): Promise<boolean> {
    await this.copying;
    await this.copy();
    return this.database.pragma("wal_checkpoint(TRUNCATE)", { simple: true }) === 0;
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
