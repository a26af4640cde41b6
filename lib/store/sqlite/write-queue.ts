import { afterArrivals } from "@/lib/core/arrivals";
import { Pace } from "@/lib/core/pace";
import { Batch, type WaitingWrite } from "@/lib/store/batch";
import { CellCache } from "@/lib/store/cell-cache";
import type { Writer } from "@/lib/store/store";
import type { Connection } from "./connection";
import type { DiskRoom } from "./disk-room";
import type { Readers } from "./readers";
import type { WriteAheadLog } from "./write-ahead-log";

const BATCH_MS = 10;

/** Commits all waiting writes together, so that they share one sync of the disk. */
export class WriteQueue {
  private readonly waiting: WaitingWrite[] = [];
  /** This is the only writer, so what it has loaded stays true from one commit to the next. */
  private readonly cells = new CellCache();
  private draining: Promise<void> | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly log: WriteAheadLog,
    private readonly readers: Readers,
    private readonly room: DiskRoom,
  ) {}

  write<T>(work: (tx: Writer) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ work, resolve, reject });
      this.draining ??= this.drain();
    });
  }

  /** Runs `work` while no transaction is open. Writes wait for it. */
  async between<T>(work: () => Promise<T>): Promise<T> {
    while (this.draining) await this.draining;
    const result = work();
    this.draining = Promise.allSettled([result]).then(() => this.drain());
    return result;
  }

  get isIdle(): boolean {
    return this.draining === undefined;
  }

  /** Call it between commits. False if a long read is in the way. */
  async emptyLog(): Promise<boolean> {
    const isEmpty = await this.log.empty(() => this.readers.retire());
    this.room.forget();
    return isEmpty;
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      // Requests that have already arrived get to join this commit.
      await afterArrivals();
      if (this.room.needsLogEmptied()) await this.emptyLog();
      await this.commitBatch();
      if (await this.log.checkpointIfDue()) this.readers.retire();
    }
    this.draining = undefined;
  }

  private async commitBatch(): Promise<void> {
    this.cells.trim();
    const batch = new Batch(this.connection, this.cells);
    const pace = new Pace(BATCH_MS);
    let taken = 0;
    try {
      this.connection.command("BEGIN IMMEDIATE");
      do await batch.attempt(this.waiting[taken++] as WaitingWrite);
      while (taken < this.waiting.length && !pace.isTurnOver);
      await batch.saveStaged();
      batch.sendDeferred();
      // Reads must not show what a power cut could still take back.
      this.readers.hold();
      this.connection.command("COMMIT");
    } catch (error) {
      this.cells.clear();
      this.room.forget();
      if (this.connection.isOpen) this.connection.command("ROLLBACK");
      for (const { reject } of this.waiting.splice(0, taken || 1)) reject(error);
      return;
    }
    this.waiting.splice(0, taken);
    await this.log.sync();
    this.readers.retire(batch.cellChanges);
    batch.answer();
  }
}
