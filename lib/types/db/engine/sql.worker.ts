import { LRUCache } from "lru-cache";
import { ApiError } from "@/lib/core/errors";
import {
  MAX_SQL_TIMEOUT_MS,
  MAX_SQL_WORKER_CONNECTIONS,
  MAX_SQL_WORKER_MEMORY_BYTES,
} from "@/lib/core/limits";
import { runCall } from "./calls";
import { checkpoint, settleLog } from "./changes";
import { compareFiles } from "./compare";
import { Connection } from "./connection";
import { inspectUpload } from "./inspect";
import type { Call, Change, Job, Outcome, Reply, ToWorker } from "./protocol";
import { Watch } from "./watch";

/** A job that has run this long answers for the calls it has finished. */
const JOB_SLICE_MS = 20;

const watch = new Watch(Number(process.argv[2]));
const connections = new LRUCache<string, Connection>({
  max: MAX_SQL_WORKER_CONNECTIONS,
  memoMethod: (file) => settleLog(new Connection(file)),
  dispose: (connection) => connection.db.close(),
});

function beforeCommit(): void {
  watch.beforeCommit();
}

function orRefusal(work: () => Outcome): Outcome {
  try {
    return work();
  } catch (error) {
    // Anything else ends the process, and with it all trust in the file.
    if (!(error instanceof ApiError)) throw error;
    return { refusal: { code: error.code, message: error.message } };
  }
}

function run(file: string, calls: Call[]): Reply {
  const connection = connections.memo(file);
  const deadline = performance.now() + JOB_SLICE_MS;
  const outcomes: Outcome[] = [];
  for (const [index, call] of calls.entries()) {
    outcomes.push(
      watch.limit(index, call.timeoutMs, () =>
        orRefusal(() => runCall(call, connection, beforeCommit)),
      ),
    );
    if (performance.now() > deadline) break;
  }
  const change = watch.limit(outcomes.length - 1, MAX_SQL_TIMEOUT_MS, () =>
    checkpoint(connection, beforeCommit),
  );
  return { outcomes, change };
}

function inspect(file: string, timeoutMs: number): Reply {
  let change: Change | undefined;
  const outcome = watch.limit(0, timeoutMs, () =>
    orRefusal(() => {
      change = inspectUpload(file);
      return { json: "null", wrote: true };
    }),
  );
  return { outcomes: [outcome], change };
}

function replyTo(job: Job): Reply {
  if (job.kind === "run") return run(job.file, job.calls);
  if (job.kind === "inspect") return inspect(job.file, job.timeoutMs);
  const compare = (): Outcome => ({ json: compareFiles(job), wrote: false });
  return { outcomes: [watch.limit(0, job.timeoutMs, () => orRefusal(compare))] };
}

function perform(job: Job): Reply {
  const started = performance.now();
  watch.startJob();
  const reply = replyTo(job);
  // Memory that this job left behind would count against the next caller.
  const slow = performance.now() - started > JOB_SLICE_MS;
  reply.bloated = slow && process.memoryUsage.rss() > MAX_SQL_WORKER_MEMORY_BYTES / 2;
  return reply;
}

process.on("message", (message: ToWorker) => {
  if (message.kind === "close") connections.delete(message.file);
  else process.send?.(perform(message));
});
// Ctrl+C reaches the whole process group. The server lets running calls finish, then ends us.
process.on("SIGINT", () => {});
process.on("SIGTERM", () => {});
process.send?.("ready");
