import { Worker } from "node:worker_threads";
import type { Shelf, ShelfOptions } from "./shelf";

export interface Call {
  id: number;
  method: keyof Shelf;
  input: unknown[];
}

export interface Reply {
  id: number;
  result?: unknown;
  error?: string;
}

/** The index failed and has been dropped, or its worker died. Trying again rebuilds it. */
export class IndexError extends Error {}

/** Calls the `Shelf` in its worker thread, which starts on first use and again after a crash. */
export class IndexWorker {
  private worker: Worker | undefined;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private lastId = 0;
  private closed = false;

  constructor(
    private readonly script: string | URL,
    private readonly options: ShelfOptions,
  ) {}

  async call<Method extends keyof Shelf>(
    method: Method,
    ...input: Parameters<Shelf[Method]>
  ): Promise<Awaited<ReturnType<Shelf[Method]>>> {
    if (this.closed) throw new Error("The server is shutting down.");
    const id = ++this.lastId;
    const reply = await new Promise<Reply>((resolve) => {
      this.waiting.set(id, resolve);
      this.worker ??= this.start();
      this.worker.postMessage({ id, method, input } satisfies Call);
    }).finally(() => this.waiting.delete(id));
    if (reply.error !== undefined) throw new IndexError(reply.error);
    return reply.result as Awaited<ReturnType<Shelf[Method]>>;
  }

  async close(): Promise<void> {
    const closing = this.worker && this.call("closeAll");
    this.closed = true;
    await closing;
    await this.worker?.terminate();
  }

  private start(): Worker {
    let cause = "The index worker stopped.";
    return new Worker(this.script, { workerData: this.options })
      .on("message", (reply: Reply) => this.waiting.get(reply.id)?.(reply))
      .on("error", (error) => {
        cause = String(error);
      })
      .on("exit", () => {
        this.worker = undefined;
        for (const [id, resolve] of this.waiting) resolve({ id, error: cause });
      });
  }
}
