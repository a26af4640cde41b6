// Export and import: the database as one SQLite file.

import { open } from "node:fs/promises";
import { ApiError } from "@/lib/core/errors";
import { MAX_SQL_TIMEOUT_MS } from "@/lib/core/limits";
import type { Draft } from "@/lib/primitives/draft";
import type { SlicedWork } from "@/lib/primitives/large-write";
import type { ExportJob, ImportJob } from "@/lib/primitives/type-definition";
import { TableFile } from "@/lib/store/sqlite/table-file";
import type { App } from "@/lib/workspace/app";
import type { Change, Job, Outcome } from "./engine/protocol";
import { readRoot, storeCommit } from "./pages";
import { sqlPool } from "./pool";
import { Replica } from "./replica";
import { explainDeath, WorkerDied } from "./worker-process";

/** Two bytes of the header: 1 and 1 for a rollback journal, 2 and 2 for a write-ahead log. */
const JOURNAL_MODE_OFFSET = 18;

/** Needs no SQL, so it neither waits for a query nor holds one up. */
export async function exportDatabase({ path, read, signal }: ExportJob): Promise<void> {
  const root = await read(readRoot);
  await new Replica(path).fetch(root, read, signal);
  // SQLite opens a file of no bytes as well, but other programs look for the header.
  if (root.pageCount === 0) return TableFile.write(path, async () => {});
  // A file that asks for a log cannot be opened from memory or from a read-only folder.
  const file = await open(path, "r+");
  await file.write(Buffer.from([1, 1]), 0, 2, JOURNAL_MODE_OFFSET).finally(() => file.close());
}

/** Runs a job that has one outcome, and fails as that does. */
export async function runJob(
  app: App,
  owner: string,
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

export async function importDatabase({
  app,
  primitive,
  path,
}: ImportJob): Promise<SlicedWork<Draft>> {
  const job = { kind: "inspect", file: path, timeoutMs: MAX_SQL_TIMEOUT_MS } as const;
  const { change } = await runJob(app, primitive.id, job);
  const commit = new Replica(path).commit(change as Change);
  return async function* (draft) {
    return yield* storeCommit(draft, await readRoot(draft.head), commit);
  };
}
