import { keyAfter, prefixRange } from "@/lib/core/key-order";
import { writeData } from "@/lib/primitives/data";
import { writeLarge } from "@/lib/primitives/large-write";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { changeOf } from "./jobs";
import { JOBS_PER_STEP, QueueDraft } from "./queue-draft";

export function deleteJob(
  ctx: PrimitiveContext,
  name: string,
  id: string,
): Promise<{ deleted: boolean }> {
  return writeData<{ deleted: boolean }>(
    ctx,
    ({ deleted }) => changeOf(name, deleted ? [id] : []),
    async (draft) => {
      const queue = await QueueDraft.open(draft, name);
      const from = await queue.job(id);
      if (from) await queue.apply([{ from }]);
      return { deleted: from !== undefined };
    },
  );
}

/** Deletes a queue with all its jobs, and counts them. */
export function purgeQueue(ctx: PrimitiveContext, name: string): Promise<{ deleted: number }> {
  return writeLarge(ctx, { targets: [name] }, async function* (first) {
    const queue = await QueueDraft.open(first, name);
    const range = prefixRange(queue.prefix);
    const deleted = queue.drop();
    for (let draft = first; ; draft = yield) {
      const keys: string[] = [];
      for await (const { key } of draft.head.scan({ ...range, expect: JOBS_PER_STEP })) {
        range.start = keyAfter(key);
        if (keys.push(key) === JOBS_PER_STEP) break;
      }
      await draft.head.deleteAll(keys);
      if (keys.length < JOBS_PER_STEP) return { deleted };
    }
  });
}
