import { atIndex } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { prefixRange } from "@/lib/core/key-order";
import { RawJson } from "@/lib/core/raw-json";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import { findSlot, getItem, requireVersion } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { writeList } from "@/lib/primitives/write-list";
import type { Change } from "@/lib/workspace/audit";
import { hasTool } from "@/lib/workspace/callers";
import { embeddings } from "./embeddings/service";
import { journalOf, requireVectorSize } from "./journal";
import {
  type Attrs,
  contentDigest,
  DIGEST_PREFIX,
  describeMemory,
  type MemoryFields,
  type MemoryItem,
  noSuchMemory,
  readVector,
  type StoredVector,
} from "./memories";
import type { EditedMemory, EditMemory, Memory, NewMemory, Remember } from "./schemas";
import { type MemoryChange, putMemories } from "./write";

const NO_METADATA = new RawJson("{}");

/** `now` is what a `ttl` counts from, and `fallback` when it occurred if that is not given. */
function fieldsOf(input: NewMemory, now: number, fallback = now): MemoryFields {
  return {
    text: input.text,
    metadata: input.metadata ?? NO_METADATA,
    tags: [...new Set(input.tags)],
    thread: input.thread ?? null,
    occurred_at: input.occurred_at ?? fallback,
    expires_at: input.ttl ? now + input.ttl : null,
  };
}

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
  /** A stored memory, or the index of a change. */
  const byDigest = new Map<string, MemoryItem | number>();
  const outcomes: (MemoryItem | number)[] = [];
  for (const [index, { embedding, ...input }] of inputs.entries()) {
    if (embedding) {
      await atIndex("memories", offset + index, async () =>
        requireVectorSize({ vectorSizes }, embedding),
      );
    }
    const fields = fieldsOf(input, draft.now);
    const digest = fields.thread === null ? contentDigest(fields) : undefined;
    let outcome =
      digest === undefined ? undefined : (byDigest.get(digest) ?? (await findSame(draft, digest)));
    if (outcome === undefined) {
      const vector = embedding
        ? { model: null, values: embedding }
        : (computed?.get(input.text) ?? null);
      if (vector) vectorSizes = { ...vectorSizes, [vector.values.length]: 1 };
      const slot = { key: newId(), stored: undefined, live: undefined };
      outcome = changes.push({ slot, fields, vector, digest }) - 1;
    }
    if (digest) byDigest.set(digest, outcome);
    outcomes.push(outcome);
  }
  const made = await putMemories(draft, changes);
  return outcomes.map((outcome) =>
    describeMemory(typeof outcome === "number" ? (made[outcome] as MemoryItem) : outcome),
  );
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

async function applyEdit(
  draft: Draft,
  id: string,
  edit: EditMemory,
  computed: StoredVector | null,
): Promise<Memory> {
  const slot = await findSlot<Attrs>(draft, id, "whole");
  if (!slot.live) throw noSuchMemory(id);
  requireVersion(slot, edit.if_version, "memory");
  const before = describeMemory(slot.live);
  const changes = Object.fromEntries(Object.entries(edit).filter(([, to]) => to !== undefined));
  const fields = fieldsOf({ ...before, ...changes }, draft.now, before.created_at);
  if (edit.ttl === undefined) fields.expires_at = before.expires_at;

  // A vector describes the text that it came with, so it does not outlive it.
  const keepsVector = edit.embedding === undefined && fields.text === before.text;
  const otherwise = keepsVector ? await readVector(draft.head, id) : computed;
  if (edit.embedding) requireVectorSize(await journalOf(draft), edit.embedding);
  const vector = edit.embedding ? { model: null, values: edit.embedding } : otherwise;
  const [item] = await putMemories(draft, [{ slot, fields, vector }]);
  return describeMemory(item as MemoryItem);
}

export async function editMemory(
  ctx: PrimitiveContext,
  id: string,
  edit: EditMemory,
): Promise<EditedMemory> {
  const texts = edit.text === undefined || edit.embedding ? [] : [edit.text];
  const [computed = null] = (await embeddings(ctx.app).embed(texts)).vectors;
  const memory = await writeData(ctx, { targets: [id] }, (draft) =>
    applyEdit(draft, id, edit, computed),
  );
  if (hasTool(ctx.caller, "memory_recall")) return memory;
  const { expires_at, version, created_at, updated_at } = memory;
  return { id, expires_at, version, created_at, updated_at };
}
