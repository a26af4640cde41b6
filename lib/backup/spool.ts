import { on } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Worker } from "node:worker_threads";
import { ignoreLateErrors } from "@/lib/core/late-errors";
import type { App } from "@/lib/workspace/app";
import type { Part } from "./dump";

/** What the worker says of each part that it has saved. After the last, it sends null. */
export interface SavedPart extends Pick<Part, "name"> {
  file: string;
}

/**
 * The parts of a backup. A worker reads the store at full speed, and they wait on disk until they
 * are asked for. A read that waited for the client, or for its turn among the requests, would keep
 * SQLite's log growing, and PostgreSQL's dead rows.
 */
export async function* spooledParts(app: App): AsyncGenerator<Part & { bytes: Buffer }> {
  const folder = await mkdtemp(join(app.tempDir, "backup-"));
  const worker = new Worker(resolve(app.workersDir, "dump.worker.js"), { workerData: folder });
  try {
    for await (const [saved] of on(worker, "message") as AsyncIterable<[SavedPart | null]>) {
      if (!saved) return;
      yield { name: saved.name, bytes: await readFile(saved.file) };
      await rm(saved.file);
    }
  } finally {
    await ignoreLateErrors(worker).terminate();
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
