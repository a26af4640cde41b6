import { atIndex } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { prefixRange } from "@/lib/core/key-order";
import type { Draft } from "@/lib/primitives/draft";
import { getItem } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { writeList } from "@/lib/primitives/write-list";
import type { Change } from "@/lib/workspace/audit";
import { embeddings } from "./embeddings/service";
import { journalOf, requireVectorSize } from "./journal";
import {
  type Attrs,
  contentDigest,
  DIGEST_PREFIX,
  describeMemory,
  fieldsOf,
  type MemoryItem,
  type StoredVector,
} from "./memories";
import type { Memory, NewMemory, Remember } from "./schemas";
import { type MemoryChange, putMemories } from "./write";

async function findSame(draft: Draft, digest: string): Promise<MemoryItem | undefined> {
  const prefix = DIGEST_PREFIX + digest;
  for await (const { key } of draft.head.scan({ ...prefixRange(prefix), expect: 1 })) {
    const item = await getItem<Attrs>(draft.head, key.slice(prefix.length), draft.now);
    if (item) return item;
  }
  return undefined;
}

/** `computed` has the endpoint's vectors by text. `offset` is where the list starts in the request. */
export async function applyRemember(
  draft: Draft,
  inputs: NewMemory[],
  offset = 0,
  computed?: Map<string | undefined, StoredVector | null>,
): Promise<Memory[]> {
  let { vectorSizes } = await journalOf(draft);
  const changes: MemoryChange[] = [];
  const items = new Map<string, MemoryItem>();
  const idsByDigest = new Map<string | undefined, string>();
  const ids: string[] = [];
  for (const [index, input] of inputs.entries()) {
    const { text, embedding } = input;
    if (embedding) {
      await atIndex("memories", offset + index, async () =>
        requireVectorSize({ vectorSizes }, embedding),
      );
    }
    const fields = fieldsOf(input, draft.now);
    const digest = fields.thread === null ? contentDigest(fields) : undefined;
    const same = digest && (await findSame(draft, digest));
    if (same) items.set(same.key, same);
    let id = same ? same.key : idsByDigest.get(digest);
    if (id === undefined) {
      id = newId();
      const vector = embedding ? { model: null, values: embedding } : (computed?.get(text) ?? null);
      changes.push({
        slot: { key: id, stored: undefined, live: undefined },
        fields,
        vector,
        digest,
      });
      // The rest of the list must agree with it, though it is not stored yet.
      if (vector) vectorSizes = { ...vectorSizes, [vector.values.length]: 1 };
      if (digest) idsByDigest.set(digest, id);
    }
    ids.push(id);
  }
  for (const item of await putMemories(draft, changes)) items.set(item.key, item);
  return ids.map((id) => describeMemory(items.get(id) as MemoryItem));
}

export function changeOfRemember({ data }: { data: Memory[] }): Change {
  return { targets: data.map(({ id }) => id) };
}

export async function remember(
  ctx: PrimitiveContext,
  { memories }: Remember,
): Promise<{ data: Memory[] }> {
  const texts = [...new Set(memories.filter((each) => !each.embedding).map((each) => each.text))];
  const { vectors } = await embeddings(ctx.app).embed(texts);
  const computed = new Map(vectors.map((vector, index) => [texts[index], vector]));
  return writeList(ctx, memories, {
    bytesOf: ({ text, metadata, embedding }) =>
      text.length + (metadata?.text.length ?? 0) + (embedding?.byteLength ?? 0),
    apply: (draft, part, offset) => applyRemember(draft, part, offset, computed),
    changeOf: changeOfRemember,
  });
}
