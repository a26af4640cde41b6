import { keyAfter } from "@/lib/core/key-order";
import { Pace } from "@/lib/core/pace";
import { encodeCursor, type Page, takePage } from "@/lib/core/pages";
import type { View } from "@/lib/history/view";
import { readData } from "@/lib/primitives/data";
import { getItem, scanItems } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { conditionsOf, meets } from "./facets";
import { type Attrs, describeMemory, noSuchMemory } from "./memories";
import type { ListMemories, Memory } from "./schemas";

export async function getMemory(ctx: PrimitiveContext, id: string): Promise<Memory> {
  const item = await readData(ctx, (view, now) => getItem<Attrs>(view, id, now));
  if (!item) throw noSuchMemory(id);
  return describeMemory(item);
}

async function* listed(view: View, query: ListMemories, now: number): AsyncGenerator<Memory> {
  const { cursor, reverse, filter, thread, limit } = query;
  const conditions = conditionsOf({ ...filter, thread: thread ?? filter?.thread });
  const rest = cursor && (reverse ? { end: cursor } : { start: keyAfter(cursor) });
  const range = { ...(rest || {}), reverse, bodies: true, expect: limit + 1 };
  const pace = new Pace();
  for await (const item of scanItems<Attrs>(view, range, now)) {
    await pace.breathe();
    const memory = describeMemory(item);
    if (meets(memory, conditions)) yield memory;
  }
}

export function listMemories(ctx: PrimitiveContext, query: ListMemories): Promise<Page<Memory>> {
  return readData(ctx, (view, now) =>
    takePage(listed(view, query, now), {
      limit: query.limit,
      cursorOf: ({ id }) => encodeCursor(id),
      bytesOf: ({ text, metadata }) => Buffer.byteLength(text) + Buffer.byteLength(metadata.text),
    }),
  );
}
