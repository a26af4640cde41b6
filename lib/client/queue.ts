import type { Job, Receipts } from "./generated/types";
import { Handle } from "./handle";
import type { List } from "./list";
import type { AnswerOf, CallOptions, InputOf, Options } from "./operations";
import { type JobHandler, type WorkOptions, work } from "./worker";

export type NewJob = InputOf<"queue.send">["jobs"][number];

export interface LeasedJob<Body = unknown> extends Job {
  body: Body;
  receipt: string;
  lease_expires_at: number;
}

/** A primitive of type `queue`. It holds named queues, each made by its first job. */
export class Queues extends Handle {
  async send(
    queue: string,
    body: unknown,
    { signal, idempotencyKey, ...fields }: Omit<NewJob, "body"> & CallOptions = {},
  ): Promise<Job> {
    return (
      await this.sendMany(queue, [{ ...fields, body }], { signal, idempotencyKey })
    )[0] as Job;
  }

  /** All of the jobs are sent, or none. */
  async sendMany(queue: string, jobs: NewJob[], options?: CallOptions): Promise<Job[]> {
    return (await this.call("queue.send", { queue }, { ...options, jobs })).data;
  }

  async receive<Body = unknown>(
    queue: string,
    options?: Options<"queue.receive">,
  ): Promise<LeasedJob<Body>[]> {
    return (await this.call("queue.receive", { queue }, options)).data as LeasedJob<Body>[];
  }

  ack(queue: string, receipts: string[], options?: CallOptions): Promise<Receipts> {
    return this.call("queue.ack", { queue }, { ...options, receipts });
  }

  nack(
    queue: string,
    receipts: string[],
    options?: Options<"queue.nack", "receipts">,
  ): Promise<Receipts> {
    return this.call("queue.nack", { queue }, { ...options, receipts });
  }

  extend(
    queue: string,
    receipts: string[],
    options?: Options<"queue.extend", "receipts">,
  ): Promise<Receipts> {
    return this.call("queue.extend", { queue }, { ...options, receipts });
  }

  /**
   * Runs the handler on each job, and renews the job's lease meanwhile. The job is acked if the
   * handler returns and nacked if it throws. Resolves once `signal` aborts and the jobs in hand end.
   */
  work<Body = unknown>(
    queue: string,
    handler: JobHandler<Body>,
    options: WorkOptions = {},
  ): Promise<void> {
    return work(this, queue, handler, options);
  }

  list(options?: Options<"queue.list">): List<AnswerOf<"queue.list">> {
    return this.paged("queue.list", {}, options);
  }

  /** How many of the queue's jobs are in each state. */
  count(queue: string, options?: CallOptions): Promise<AnswerOf<"queue.count">> {
    return this.call("queue.count", { queue }, options);
  }

  jobs(queue: string, options?: Options<"queue.jobs">): List<AnswerOf<"queue.jobs">> {
    return this.paged("queue.jobs", { queue }, options);
  }

  job(queue: string, id: string, options?: CallOptions): Promise<Job> {
    return this.call("queue.get", { queue, job: id }, options);
  }

  /** Whether the job existed. */
  async deleteJob(queue: string, id: string, options?: CallOptions): Promise<boolean> {
    return (await this.call("queue.delete", { queue, job: id }, options)).deleted;
  }

  /** Makes dead jobs ready again, and tells how many. */
  async redrive(queue: string, options?: Options<"queue.redrive">): Promise<number> {
    return (await this.call("queue.redrive", { queue }, options)).redriven;
  }

  /** Deletes a queue, and tells how many jobs it had. */
  async purge(queue: string, options?: CallOptions): Promise<number> {
    return (await this.call("queue.purge", { queue }, options)).deleted;
  }
}
