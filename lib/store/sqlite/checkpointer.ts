import { once } from "node:events";
import { resolve } from "node:path";
import { Worker } from "node:worker_threads";
import type Database from "better-sqlite3";
import type { Logger } from "pino";
import { copyLog } from "./copy-log";
import { endProcess } from "./synced-file";

/** Copies the log into the database file on a worker thread, one pass at a time. */
export class Checkpointer {
  private worker: Worker | undefined;

  constructor(
    private readonly database: Database.Database,
    private readonly workersDir: string,
    private readonly logger?: Logger,
  ) {}

  /** It never fails. After a failure, as on a full disk, the log still has everything. */
  async copy(): Promise<void> {
    const failure = await this.askWorker().catch((error) => {
      this.logger?.warn({ err: error }, "checkpointing on the request thread: the worker failed");
      return copyLog(this.database);
    });
    if (failure === "SQLITE_IOERR_FSYNC")
      await endProcess(new Error("a checkpoint could not sync"));
    if (failure) this.logger?.warn({ code: failure }, "could not checkpoint");
  }

  async close(): Promise<void> {
    await this.worker?.terminate();
  }

  private async askWorker(): Promise<string | undefined> {
    const script = resolve(this.workersDir, "checkpoint.worker.js");
    this.worker ??= new Worker(script, { workerData: this.database.name }).on("error", () => {
      this.worker = undefined;
    });
    this.worker.postMessage(null);
    const [failure] = await once(this.worker, "message");
    return failure;
  }
}
