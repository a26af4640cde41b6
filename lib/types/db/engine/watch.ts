import { Worker } from "node:worker_threads";

/** Cells of the memory that a SQL process shares with its watchdog thread. */
export const CELL = { running: 0, call: 1, timeoutMs: 2, committed: 3 } as const;
/** `running` holds one of these, or else a number that is new for each call. */
export const IDLE = 0;
export const CONDEMNED = -1;

/**
 * Tells the watchdog thread what this process is doing. better-sqlite3 cannot interrupt a
 * statement, so a call that passes a limit is stopped by killing the process.
 */
export class Watch {
  private readonly cells = new Int32Array(new SharedArrayBuffer(16));
  private serial = 0;

  constructor(serverPid: number) {
    new Worker(new URL("./watchdog.worker.js", import.meta.url), {
      workerData: { cells: this.cells, serverPid },
    }).unref();
  }

  startJob(): void {
    Atomics.store(this.cells, CELL.committed, 0);
  }

  beforeCommit(): void {
    Atomics.store(this.cells, CELL.committed, 1);
    // A verdict that is already out may say that nothing was committed, which must stay true.
    if (Atomics.load(this.cells, CELL.running) === CONDEMNED) this.awaitDeath();
  }

  limit<T>(call: number, timeoutMs: number, work: () => T): T {
    this.serial = (this.serial % 2 ** 30) + 1;
    Atomics.store(this.cells, CELL.call, call);
    Atomics.store(this.cells, CELL.timeoutMs, timeoutMs);
    Atomics.store(this.cells, CELL.running, this.serial);
    try {
      return work();
    } finally {
      const state = Atomics.compareExchange(this.cells, CELL.running, this.serial, IDLE);
      if (state === CONDEMNED) this.awaitDeath();
    }
  }

  private awaitDeath(): void {
    Atomics.wait(this.cells, CELL.running, CONDEMNED);
  }
}
