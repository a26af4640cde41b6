import { type ChildProcess, fork } from "node:child_process";
import { LRUCache } from "lru-cache";
import ms from "ms";
import { ApiError, type ErrorCode } from "@/lib/core/errors";
import {
  GIB,
  MAX_SQL_SCRATCH_BYTES,
  MAX_SQL_WORKER_CONNECTIONS,
  MAX_SQL_WORKER_MEMORY_BYTES,
  MIB,
} from "@/lib/core/limits";
import type { App } from "@/lib/workspace/app";
import type { Job, Reply, ToWorker, Verdict } from "./engine/protocol";

/** The process ended before it answered. With a verdict, its own watchdog ended it. */
export class WorkerDied extends Error {
  constructor(
    readonly verdict: Verdict | undefined,
    cause: string,
  ) {
    super(`A SQL process ended: ${cause}`);
  }
}

/** What to tell the caller whose call was running. */
export function explainDeath(app: App, death: WorkerDied, timeoutMs: number): ApiError {
  const stopped = (code: ErrorCode, reason: string): ApiError =>
    new ApiError(code, `the call ${reason}, so it was stopped and changed nothing`);
  switch (death.verdict?.limit) {
    case "time":
      return stopped("query_timeout", `ran past its timeout of ${ms(timeoutMs, { long: true })}`);
    case "memory":
      return stopped("sql_error", `used over ${MAX_SQL_WORKER_MEMORY_BYTES / GIB} GiB of memory`);
    case "disk":
      return stopped("sql_error", `wrote over ${MAX_SQL_SCRATCH_BYTES / GIB} GiB to disk`);
    default:
      app.log.error({ err: death }, "a SQL process ended");
      return stopped("unavailable", "lost the process that was running it");
  }
}

/** One child process that runs SQL, a job at a time. */
export class WorkerProcess {
  /** Settles when the process can take a job. */
  readonly ready: Promise<unknown>;
  readonly ended: Promise<WorkerDied>;
  private readonly child: ChildProcess;
  /** Mirrors the connections that the process keeps. */
  private readonly files = new LRUCache<string, true>({ max: MAX_SQL_WORKER_CONNECTIONS });
  private waiting: { resolve(reply: Reply): void; reject(death: WorkerDied): void } | undefined;
  private death: WorkerDied | undefined;

  constructor(script: string, tempFolder: string) {
    this.child = fork(script, [String(process.pid)], {
      // The watchdog should stop a hungry call, with a clear error, before V8 does.
      execArgv: [`--max-old-space-size=${(2 * MAX_SQL_WORKER_MEMORY_BYTES) / MIB}`],
      // None of the server's secrets.
      env: { NODE_ENV: "production", SQLITE_TMPDIR: tempFolder },
      serialization: "advanced",
      stdio: ["ignore", "pipe", "pipe", "ipc"],
    });
    this.child.on("message", (reply: Reply) => this.waiting?.resolve(reply));
    this.ready = this.nextMessage();
    this.ended = this.watchEnd();
  }

  hasOpen(file: string): boolean {
    return this.files.has(file);
  }

  run(job: Job): Promise<Reply> {
    if (this.death) return Promise.reject(this.death);
    if (job.kind === "run") this.files.set(job.file, true);
    this.send(job);
    return this.nextMessage();
  }

  close(file: string): void {
    if (this.files.delete(file)) this.send({ kind: "close", file });
  }

  kill(): void {
    this.child.kill("SIGKILL");
  }

  private send(message: ToWorker): void {
    // Sending fails only when the process has ended, which `watchEnd` reports.
    this.child.send(message, () => {});
  }

  private nextMessage(): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.waiting = { resolve, reject };
    });
  }

  private async watchEnd(): Promise<WorkerDied> {
    let verdict = "";
    let errors = "";
    this.child.stdout?.on("data", (text) => {
      verdict += text;
    });
    this.child.stderr?.on("data", (text) => {
      errors += text;
    });
    const cause = await new Promise<string>((resolve) => {
      this.child.on("error", (error) => resolve(error.message));
      this.child.on("close", (code, signal) => resolve(errors || signal || `status ${code}`));
    });
    this.death = new WorkerDied(verdict ? JSON.parse(verdict) : undefined, cause);
    this.waiting?.reject(this.death);
    return this.death;
  }
}
