import { keyAfter, prefixRange } from "@/lib/core/key-order";
import { writeData } from "@/lib/primitives/data";
import { writeLarge } from "@/lib/primitives/large-write";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { asOf, changeOf } from "./jobs";
import { JOBS_PER_STEP, type Move, QueueDraft } from "./queue-draft";

/** Returns the ids of those that were dead. */
async function revive(queue: QueueDraft, ids: readonly string[]): Promise<string[]> {
  const moves: Required<Move>[] = [];
  for (const from of await queue.jobs([...new Set(ids)])) {
    const job = await asOf(queue.clock, from);
    if (job.state !== "dead") continue;
    moves.push({
      from,
      to: { ...job, state: "ready", attempts: 0, available_at: queue.clock.now },
    });
  }
  await queue.apply(moves);
  return moves.map(({ to }) => to.id);
}

export function redriveJobs(
  ctx: PrimitiveContext,
  name: string,
  ids: string[],
): Promise<{ redriven: number }> {
  let revived: string[] = [];
  return writeData(
    ctx,
    () => changeOf(name, revived),
    async (draft) => {
      revived = await revive(await QueueDraft.open(draft, name), ids);
      return { redriven: revived.length };
    },
  );
}

export function redriveAll(ctx: PrimitiveContext, name: string): Promise<{ redriven: number }> {
  return writeLarge(ctx, { targets: [name] }, async function* (first) {
    let redriven = 0;
    for (let draft = first; ; draft = yield) {
      const queue = await QueueDraft.open(draft, name);
      // Jobs whose last lease ran out are dead too, but not yet in that index.
      if ((await queue.catchUp()) >= JOBS_PER_STEP) continue;
      const revived = await revive(queue, await queue.index("dead").first(JOBS_PER_STEP));
      redriven += revived.length;
      if (revived.length < JOBS_PER_STEP) return { redriven };
    }
  });
}

export function deleteJob(ctx: PrimitiveContext, name: string, id: string): Promise<boolean> {
  return writeData<boolean>(
    ctx,
    (deleted) => changeOf(name, deleted ? [id] : []),
    async (draft) => {
      const queue = await QueueDraft.open(draft, name);
      const from = await queue.job(id);
      if (from) await queue.apply([{ from }]);
      return from !== undefined;
    },
  );
}

/** Deletes a queue with all its jobs, and returns how many they were. */
export function purgeQueue(ctx: PrimitiveContext, name: string): Promise<number> {
  return writeLarge(ctx, { targets: [name] }, async function* (first) {
    const queue = await QueueDraft.open(first, name);
    const range = prefixRange(queue.prefix);
    const deleted = await queue.drop();
    for (let draft = first; ; draft = yield) {
      let records = 0;
      for await (const { key } of draft.head.scan({ ...range, expect: JOBS_PER_STEP })) {
        await draft.head.delete(key);
        range.start = keyAfter(key);
        if (++records === JOBS_PER_STEP) break;
      }
      if (records < JOBS_PER_STEP) return deleted;
    }
  });
}
