import { join } from "node:path";
import { ApiError } from "@/lib/core/errors";
import {
  MAX_SQL_WORKERS,
  MAX_SQL_WORKERS_PER_DB,
  MAX_SQL_WORKERS_PER_GROUP,
  MINUTE_MS,
} from "@/lib/core/limits";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import { type App, defineService } from "@/lib/workspace/app";
import type { Change, Job, Outcome, Reply } from "./engine/protocol";
import { explainDeath, WorkerDied, WorkerProcess } from "./worker-process";

const IDLE_LIFETIME_MS = MINUTE_MS;

type Owner = Pick<PrimitiveRow, "id" | "group_name">;

interface Waiter {
  owner: Owner;
  job: Job;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

/** The processes that run SQL. They start on demand, and all but one end when long idle. */
class SqlPool {
  private readonly workers = new Set<WorkerProcess>();
  /** When each idle worker last finished a job, most recent last. */
  private readonly idle = new Map<WorkerProcess, number>();
  private readonly owners = new Map<WorkerProcess, Owner>();
  private readonly waiters = new Set<Waiter>();
  private readonly reaper = setInterval(() => this.endIdle(), IDLE_LIFETIME_MS).unref();
  private starting = false;
  private stopped = false;

  constructor(
    private readonly script: string,
    private readonly tempFolder: string,
  ) {}

  /** Runs a job for the primitive `owner`. Rejects with `WorkerDied` if its process ends. */
  run(owner: Owner, job: Job): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.waiters.add({ owner, job, resolve, reject });
      this.dispatch();
    });
  }

  /** Has every process let go of a file, so that deleting it frees its space. */
  release(file: string): void {
    for (const worker of this.workers) worker.close(file);
  }

  async close(): Promise<void> {
    this.stopped = true;
    clearInterval(this.reaper);
    this.dispatch();
    for (const worker of this.workers) this.end(worker);
    await Promise.all([...this.workers].map((worker) => worker.ended));
  }

  private dispatch(): void {
    if (this.stopped) this.failWaiters(new WorkerDied(undefined, "the server is stopping"));
    for (const waiter of this.waiters) {
      if (this.hasItsShare(waiter.owner)) continue;
      const idle = [...this.idle.keys()];
      const worker = idle.findLast((each) => each.hasOpen(waiter.job.file)) ?? idle.at(-1);
      if (!worker) {
        this.grow();
        return;
      }
      this.waiters.delete(waiter);
      void this.assign(worker, waiter);
    }
  }

  /** Slow queries in one database, or in one group, must leave processes for the others. */
  private hasItsShare({ id, group_name }: Owner): boolean {
    const inGroup = [...this.owners.values()].filter((owner) => owner.group_name === group_name);
    const inDatabase = inGroup.filter((owner) => owner.id === id);
    return (
      inGroup.length >= MAX_SQL_WORKERS_PER_GROUP || inDatabase.length >= MAX_SQL_WORKERS_PER_DB
    );
  }

  private async assign(worker: WorkerProcess, waiter: Waiter): Promise<void> {
    this.idle.delete(worker);
    this.owners.set(worker, waiter.owner);
    try {
      const reply = await worker.run(waiter.job);
      if (reply.bloated) worker.kill();
      else this.idle.set(worker, performance.now());
      waiter.resolve(reply);
    } catch (error) {
      waiter.reject(error);
    }
    this.owners.delete(worker);
    this.dispatch();
  }

  /** Starts one process at a time. A waiter takes it or any other, whichever is free first. */
  private grow(): void {
    if (this.starting || this.workers.size >= MAX_SQL_WORKERS) return;
    const worker = new WorkerProcess(this.script, this.tempFolder);
    this.starting = true;
    this.workers.add(worker);
    void worker.ready
      .then(
        () => this.idle.set(worker, performance.now()),
        (error) => this.failWaiters(error),
      )
      .then(() => {
        this.starting = false;
        this.dispatch();
      });
    void worker.ended.then(() => {
      this.workers.delete(worker);
      this.idle.delete(worker);
      this.dispatch();
    });
  }

  private failWaiters(error: unknown): void {
    for (const waiter of this.waiters) waiter.reject(error);
    this.waiters.clear();
  }

  private endIdle(): void {
    for (const [worker, since] of [...this.idle].slice(0, -1)) {
      if (performance.now() - since >= IDLE_LIFETIME_MS) this.end(worker);
    }
  }

  private end(worker: WorkerProcess): void {
    this.idle.delete(worker);
    worker.kill();
  }
}

export const sqlPool = defineService(
  "sql pool",
  (app) => new SqlPool(join(app.workersDir, "sql.worker.js"), app.tempDir),
);

/** Runs a job that has one outcome, and fails as that does. */
export async function runJob(
  app: App,
  owner: Owner,
  job: Job & { timeoutMs: number },
): Promise<{ json: string; change?: Change }> {
  const { outcomes, change } = await sqlPool(app)
    .run(owner, job)
    .catch((error) => {
      throw error instanceof WorkerDied ? explainDeath(app, error, job.timeoutMs) : error;
    });
  const outcome = outcomes[0] as Outcome;
  if ("refusal" in outcome) throw new ApiError(outcome.refusal.code, outcome.refusal.message);
  return { json: outcome.json, change };
}
