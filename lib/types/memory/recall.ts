import { Pace } from "@/lib/core/pace";
import type { View } from "@/lib/history/view";
import { readData } from "@/lib/primitives/data";
import { readSlots } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { embeddings } from "./embeddings/service";
import { conditionsOf, meets } from "./facets";
import { readJournal, requireVectorSize } from "./journal";
import { type Attrs, describeMemory } from "./memories";
import type { Recall, RecallAnswer, Recalled } from "./schemas";
import { indexes, sourceOf } from "./search/indexes";
import type { Conditions, Hit } from "./search/protocol";

/** The index only names memories. What was forgotten or changed meanwhile is left out here. */
async function load(
  view: View,
  now: number,
  hits: Hit[],
  conditions: Conditions,
): Promise<Recalled[]> {
  const recalled: Recalled[] = [];
  const pace = new Pace();
  const slots = await readSlots<Attrs>(
    view,
    hits.map(({ id }) => id),
    now,
    "whole",
  );
  for (const [index, { score }] of hits.entries()) {
    await pace.breathe();
    const item = slots[index]?.live;
    const memory = item && describeMemory(item);
    if (memory && meets(memory, conditions)) recalled.push({ ...memory, score });
  }
  return recalled;
}

/** The caller's vector, or else the endpoint's for the query. */
async function vectorFor(
  ctx: PrimitiveContext,
  { query, embedding }: Recall,
): Promise<{ vector?: Float32Array; problem?: string }> {
  if (embedding) {
    requireVectorSize(await readData(ctx, readJournal), embedding);
    return { vector: embedding };
  }
  const { vectors, problem } = await embeddings(ctx.app).embed(query?.trim() ? [query] : []);
  return { vector: vectors[0]?.values, problem };
}

export async function recall(ctx: PrimitiveContext, input: Recall): Promise<RecallAnswer> {
  const { app, primitive } = ctx;
  const { vector, problem } = await vectorFor(ctx, input);
  // Beside a vector, an empty query is a form's blank field.
  const query = vector && !input.query?.trim() ? undefined : (input.query ?? undefined);
  const conditions = conditionsOf(input.filter ?? {});

  return indexes(app).use(sourceOf(ctx), async (worker, handle) => {
    const search = { query, vector, conditions, limit: input.limit, now: app.now() };
    const { hits, mode, withoutVector } = await worker.call("search", handle, search);
    const data = await readData(ctx, (view, now) => load(view, now, hits, conditions));
    if (input.highlight) {
      const texts = data.map(({ text }) => text);
      const highlights = await worker.call("highlights", handle, query ?? "", texts);
      for (const [index, memory] of data.entries()) memory.highlights = highlights[index];
    }
    embeddings(app).fillLater(primitive.id, withoutVector);
    if (problem) return { data, mode, warning: `${problem} Recall used words alone.` };
    if (!app.embeddings || !vector || withoutVector === 0) return { data, mode };
    return { data, mode, warning: `Memories with no vector yet: ${withoutVector}.` };
  });
}
