// Searching and replacing run on other threads, where no pattern or text can hold up the server.
import { join } from "node:path";
import { Piscina } from "piscina";
import { ApiError } from "@/lib/core/errors";
import { MAX_TEXT_TASK_MS, MAX_TEXT_THREADS, MINUTE_MS, SECOND_MS } from "@/lib/core/limits";
import { type App, defineService } from "@/lib/workspace/app";
import type * as tasks from "./fs-text.worker";

type Tasks = typeof tasks;

const threads = defineService("text threads", (app) => {
  const pool = new Piscina({
    filename: join(app.workersDir, "fs-text.worker.js"),
    minThreads: 0,
    maxThreads: MAX_TEXT_THREADS,
    idleTimeout: MINUTE_MS,
  });
  pool.on("error", (error) => app.log.error({ err: error }, "a text thread failed"));
  return { pool, close: () => pool.destroy() };
});

/** It takes away the memory of `input.bytes`. The thread is ended if the task runs out of time, or `signal` aborts. */
export async function runTextTask<Name extends keyof Tasks>(
  app: App,
  name: Name,
  input: Parameters<Tasks[Name]>[0],
  signal: AbortSignal,
): Promise<ReturnType<Tasks[Name]>> {
  signal.throwIfAborted();
  const transferList = [input.bytes.buffer as ArrayBuffer];
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const timer = setTimeout(abort, MAX_TEXT_TASK_MS);
  signal.addEventListener("abort", abort);
  try {
    return await threads(app).pool.run(input, { name, signal: stop.signal, transferList });
  } catch (error) {
    if (signal.aborted || !stop.signal.aborted) throw error;
    const seconds = MAX_TEXT_TASK_MS / SECOND_MS;
    throw new ApiError("query_timeout", `the search took over ${seconds} seconds; simplify it`);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}
