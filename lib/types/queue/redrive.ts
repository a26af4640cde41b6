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

function redriveSome(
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

function redriveAll(ctx: PrimitiveContext, name: string): Promise<{ redriven: number }> {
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

/** Makes dead jobs ready again: those with these ids, or else all. */
export function redriveJobs(
  ctx: PrimitiveContext,
  name: string,
  ids?: string[] | null,
): Promise<{ redriven: number }> {
  return ids ? redriveSome(ctx, name, ids) : redriveAll(ctx, name);
}
