import type Database from "better-sqlite3";
import { isDiskFull } from "@/lib/store/disk-full";
import type { Checkpointer } from "./checkpointer";
import { SyncedFile } from "./synced-file";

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
  private readonly logFile: SyncedFile;
  private readonly databaseFile: SyncedFile;
  private readonly countPages: Database.Statement<[], PageCounts>;
  private copying: Promise<void> | undefined;
  private passes = 0;
  private nextCountAt = 0;
  private pagesAtLastTry = 0;

  constructor(
    private readonly database: Database.Database,
    private readonly checkpointer: Checkpointer,
  ) {
    database.pragma("synchronous = NORMAL");
    database.pragma("wal_autocheckpoint = 0");
    this.countPages = database.prepare("PRAGMA wal_checkpoint(NOOP)");
    this.logFile = new SyncedFile(`${database.name}-wal`);
    this.databaseFile = new SyncedFile(database.name);
  }

  sync(): Promise<void> {
    return this.logFile.sync();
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
    await this.checkpointer.copy();
    return true;
  }

  copyBesideWrites(): void {
    this.copying ??= this.checkpointer.copy().then(async () => {
      // SQLite syncs only in a pass that reaches the log's end, and writes wait for that one.
      await this.databaseFile.sync();
      this.copying = undefined;
    });
  }

  /** Gives the log's space back, and the database's free end. False if that cannot be done now. */
  async empty(retireReads: () => void): Promise<boolean> {
    retireReads();
    await this.copying;
    await this.checkpointer.copy();
    // Those that began during the copy still use the log.
    retireReads();
    try {
      return this.database.pragma("wal_checkpoint(TRUNCATE)", { simple: true }) === 0;
    } catch (error) {
      if (isDiskFull(error)) return false;
      throw error;
    }
  }

  /** Closes the database too. */
  async close(): Promise<void> {
    await this.copying;
    await this.checkpointer.close();
    this.database.close();
    this.logFile.close();
    this.databaseFile.close();
  }
}
