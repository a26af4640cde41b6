import { setImmediate } from "node:timers/promises";
import { Pace } from "@/lib/core/pace";
import type { Writer } from "@/lib/store/store";
import { Batch } from "./batch";
import type { Connection } from "./connection";

const BATCH_MS = 10;

interface Waiting {
  work(tx: Writer): Promise<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Commits all waiting writes together, so that they share one sync of the disk. */
export class WriteQueue {
  private readonly waiting: Waiting[] = [];
  private draining: Promise<void> | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly beforeCommit: () => void,
  ) {}

  write<T>(work: (tx: Writer) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ work, resolve, reject });
      this.draining ??= this.drain();
    });
  }

  /** Runs `work` at a moment when no transaction is open. */
  async whenIdle<T>(work: () => T): Promise<T> {
    while (this.draining) await this.draining;
    return work();
  }

  get isIdle(): boolean {
    return this.draining === undefined;
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      // Requests that have already arrived get to join this commit.
      await setImmediate();
      await this.commitBatch();
    }
    this.draining = undefined;
  }

  /** No write is answered before the commit, not even a refused one: it saw the others. */
  private async commitBatch(): Promise<void> {
    const batch = new Batch(this.connection);
    const answers: (() => void)[] = [];
    const pace = new Pace(BATCH_MS);
    let taken = 0;
    try {
      this.connection.command("BEGIN IMMEDIATE");
      do {
        const { work, resolve, reject } = this.waiting[taken++] as Waiting;
        try {
          const result = await batch.attempt(work);
          answers.push(() => resolve(result));
        } catch (error) {
          if (!batch.isOpen) throw error;
          answers.push(() => reject(error));
        }
      } while (taken < this.waiting.length && !pace.isTurnOver);
      await batch.saveCells();
      this.beforeCommit();
      this.connection.command("COMMIT");
    } catch (error) {
      if (batch.isOpen) this.connection.command("ROLLBACK");
      for (const { reject } of this.waiting.splice(0, taken || 1)) reject(error);
      return;
    }
    this.waiting.splice(0, taken);
    for (const answer of answers) answer();
    for (const callback of batch.callbacks) callback();
  }
}
