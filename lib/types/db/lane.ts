// Calls on one branch queue up, and those that have arrived go to a SQL process together. Each is
// its own transaction there, but they share one trip, and one commit to the store.
//
// Other servers have lanes of their own. Reads need no lock, and nobody knows that a call writes
// until it has run. So a group runs freely and takes the branch's lock only to commit; if another
// server committed first, it runs again holding the lock throughout, and cannot lose twice.
import { ApiError } from "@/lib/core/errors";
import { MIB } from "@/lib/core/limits";
import { readData } from "@/lib/primitives/data";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { defineService } from "@/lib/workspace/app";
import { exclusively } from "@/lib/workspace/locks";
import { cacheKey, fileCache } from "./cache";
import { Overtaken, saveChange } from "./commit";
import type { Call, Reply, Work } from "./engine/protocol";
import type { Root } from "./pages";
import { sqlPool } from "./pool";
import type { Replica } from "./replica";
import { MAIN_BRANCH } from "./schemas";
import { explainDeath, WorkerDied } from "./worker-process";

const GROUP_CALLS = 256;
const GROUP_CHARS = MIB;
/** How often a call is run again because its process died, or the database was replaced. */
const MAX_RETRIES = { died: 2, overtaken: 20 };

interface Ticket {
  ctx: PrimitiveContext;
  call: Call;
  /** Set once its group has failed as a whole, so that only the call at fault fails. */
  runsAlone: boolean;
  retries: number;
  wasOvertaken: boolean;
  resolve(json: string): void;
  reject(error: unknown): void;
}

/** The waiting calls of each branch that is in use. */
const lanes = defineService("sql lanes", () => new Map<string, Ticket[]>());

/** Runs a call on the context's branch. Resolves to its answer as JSON, once that is durable. */
export function runCall(ctx: PrimitiveContext, call: Call): Promise<string> {
  // Calls with one key are run on one file, so it must hold all that decides what they see.
  const key = cacheKey(
    ctx.primitive.id,
    ctx.snapshot ? `@${ctx.snapshot}` : (ctx.branch ?? MAIN_BRANCH),
  );
  return new Promise((resolve, reject) => {
    const ticket = {
      ctx,
      call,
      runsAlone: false,
      wasOvertaken: false,
      retries: 0,
      resolve,
      reject,
    };
    const open = lanes(ctx.app);
    if (open.get(key)?.push(ticket)) return;
    const queue = [ticket];
    open.set(key, queue);
    void drain(key, queue, () => open.delete(key));
  });
}

async function drain(key: string, queue: Ticket[], onEmpty: () => void): Promise<void> {
  while (queue.length > 0) {
    const group = takeGroup(queue);
    queue.unshift(...(await runLocking(key, group).catch((error) => afterFailure(group, error))));
  }
  onEmpty();
}

type Group = [Ticket, ...Ticket[]];

function takeGroup(queue: Ticket[]): Group {
  let chars = 0;
  const end = queue.findIndex(({ call, runsAlone }, index) => {
    chars += charsOf(call.work);
    return runsAlone || chars > GROUP_CHARS || index === GROUP_CALLS;
  });
  return queue.splice(0, end < 0 ? queue.length : Math.max(end, 1)) as Group;
}

function charsOf(work: Work): number {
  if (work.kind === "tables") return 0;
  const statements: { sql: string; params?: string }[] =
    work.kind === "batch" ? work.statements : [work];
  return statements.reduce((sum, { sql, params = "" }) => sum + sql.length + params.length, 0);
}

type Lock = <T>(work: () => Promise<T>) => Promise<T>;

function runLocking(key: string, group: Group): Promise<Ticket[]> {
  const lock: Lock = (work) => exclusively(group[0].ctx.app, `sql ${key}`, work);
  if (!group.some(({ wasOvertaken }) => wasOvertaken)) return runGroup(key, group, lock);
  return lock(() => runGroup(key, group, (work) => work()));
}

/** Answers the calls that it gets to, and returns the rest. If it throws, none has any effect. */
async function runGroup(key: string, group: Group, lock: Lock): Promise<Ticket[]> {
  const [{ ctx }] = group;
  const cache = fileCache(ctx.app);
  const replica = await cache.take(key, (work) => readData(ctx, work));
  const { outcomes, change } = await runOn(replica, key, group);
  const base = replica.root as Root;
  try {
    const commit = change && replica.commit(change);
    const writers = outcomes.flatMap((outcome, index) =>
      "json" in outcome && outcome.wrote
        ? { ctx: (group[index] as Ticket).ctx, json: outcome.json }
        : [],
    );
    if (writers.length > 0) await lock(() => saveChange(writers, base, commit));
  } finally {
    cache.putBack(key, replica);
  }
  for (const [index, outcome] of outcomes.entries()) {
    const ticket = group[index] as Ticket;
    if ("json" in outcome) ticket.resolve(outcome.json);
    else ticket.reject(new ApiError(outcome.refusal.code, outcome.refusal.message));
  }
  return group.slice(outcomes.length);
}

async function runOn(replica: Replica, key: string, group: Group): Promise<Reply> {
  const [{ ctx }] = group;
  const calls = group.map(({ call }) => call);
  try {
    return await sqlPool(ctx.app).run(ctx.primitive, { kind: "run", file: replica.path, calls });
  } catch (error) {
    const cache = fileCache(ctx.app);
    // A file that took no commit is as it was, so a timeout does not cost a rebuild.
    if (error instanceof WorkerDied && error.verdict?.committed === false) {
      await cache.detach(replica);
      cache.putBack(key, replica);
    } else {
      cache.discard(replica);
    }
    throw error;
  }
}

/** Fails the calls that are to blame, and returns those to run again. */
function afterFailure(group: Group, error: unknown): Ticket[] {
  const verdict = error instanceof WorkerDied ? error.verdict : undefined;
  const isPassing = error instanceof Overtaken || (error instanceof WorkerDied && !verdict);
  const maxRetries = error instanceof Overtaken ? MAX_RETRIES.overtaken : MAX_RETRIES.died;
  return group.filter((ticket, index) => {
    ticket.wasOvertaken ||= error instanceof Overtaken;
    if (verdict && verdict.call !== index) return true;
    if (!verdict && group.length > 1) {
      ticket.runsAlone = !(error instanceof Overtaken) || ++ticket.retries >= maxRetries;
      return true;
    }
    if (isPassing && ticket.retries++ < maxRetries) return true;
    ticket.reject(explain(ticket, error));
    return false;
  });
}

function explain({ ctx, call }: Ticket, error: unknown): unknown {
  if (error instanceof Overtaken) return new ApiError("conflict", error.message);
  return error instanceof WorkerDied ? explainDeath(ctx.app, error, call.timeoutMs) : error;
}
