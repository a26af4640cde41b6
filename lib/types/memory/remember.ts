import { atIndex } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { prefixRange } from "@/lib/core/key-order";
import { Pace } from "@/lib/core/pace";
import { RawJson } from "@/lib/core/raw-json";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import { findSlot, getItem, requireVersion } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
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
import { putMemory } from "./write";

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

async function givenVector(draft: Draft, values: Float32Array): Promise<StoredVector> {
  requireVectorSize(await journalOf(draft), values);
  return { model: null, values };
}

async function findSame(draft: Draft, fields: MemoryFields): Promise<MemoryItem | undefined> {
  const prefix = DIGEST_PREFIX + contentDigest(fields);
  for await (const { key } of draft.head.scan({ ...prefixRange(prefix), expect: 1 })) {
    const item = await getItem<Attrs>(draft.head, key.slice(prefix.length), draft.now);
    if (item) return item;
  }
  return undefined;
}

/** `computed` is the endpoint's vector for the text, if there is one yet. */
async function applyRemember(
  draft: Draft,
  input: NewMemory,
  computed: StoredVector | null = null,
): Promise<Memory> {
  const fields = fieldsOf(input, draft.now);
  const vector = input.embedding ? await givenVector(draft, input.embedding) : computed;
  const same = fields.thread === null ? await findSame(draft, fields) : undefined;
  const slot = { key: newId(), stored: undefined, live: undefined };
  return describeMemory(same ?? (await putMemory(draft, slot, fields, vector)));
}

export async function applyRememberAll(
  draft: Draft,
  memories: NewMemory[],
  computed?: Map<string | undefined, StoredVector | null>,
): Promise<{ data: Memory[] }> {
  const data: Memory[] = [];
  const pace = new Pace();
  for (const [index, input] of memories.entries()) {
    await pace.breathe();
    data.push(
      await atIndex("memories", index, () =>
        applyRemember(draft, input, computed?.get(input.text)),
      ),
    );
  }
  return { data };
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
  return writeData(ctx, changeOfRemember, (draft) => applyRememberAll(draft, memories, computed));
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
  const vector = edit.embedding ? await givenVector(draft, edit.embedding) : otherwise;
  return describeMemory(await putMemory(draft, slot, fields, vector));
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
