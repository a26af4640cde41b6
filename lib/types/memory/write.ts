// Every change to a memory goes through here, so that the records beside it stay in step.
import type { NewEntry } from "@/lib/history/head";
import type { Draft } from "@/lib/primitives/draft";
import { ItemChanges, removeItems, type Slot } from "@/lib/primitives/items";
import { embeddings } from "./embeddings/service";
import { noteChange } from "./journal";
import {
  type Attrs,
  contentOf,
  digestKey,
  type MemoryFields,
  type MemoryItem,
  type StoredVector,
  VECTOR_PREFIX,
  type VectorInfo,
} from "./memories";
import { indexes } from "./search/indexes";
import { vectorToBytes } from "./vector";

/** The index catches up this often unasked, so that a recall after a bulk load has little to do. */
const CHANGES_PER_CATCH_UP = 256;

export interface VectorChange {
  slot: Slot<Attrs>;
  vector: StoredVector | null;
}

export interface MemoryChange extends VectorChange {
  fields: MemoryFields;
  /** Their `contentDigest`, if it is at hand. */
  digest?: string;
}

function vectorRecord(id: string, { model, values }: StoredVector): NewEntry {
  const info: VectorInfo = [model, values.length];
  return { key: VECTOR_PREFIX + id, meta: JSON.stringify(info), body: vectorToBytes(values) };
}

/** Sets or removes memories' vectors, and notes in the journal that the memories have changed. */
export async function putVectors(draft: Draft, changes: readonly VectorChange[]): Promise<void> {
  const { head, tx, app, primitive } = draft;
  const known = changes
    .filter(({ slot }) => slot.stored)
    .map(({ slot }) => VECTOR_PREFIX + slot.key);
  const before = new Map((await head.getAll(known, "meta")).map(({ key, meta }) => [key, meta]));
  const written: NewEntry[] = [];
  const erased: string[] = [];
  for (const { slot, vector } of changes) {
    const key = VECTOR_PREFIX + slot.key;
    const [, size]: VectorInfo = JSON.parse(before.get(key) ?? "[null,0]");
    if (vector) written.push(vectorRecord(slot.key, vector));
    else if (before.has(key)) erased.push(key);
    const [count] = await noteChange(draft, slot.key, size, vector?.values.length ?? 0);
    if (count % CHANGES_PER_CATCH_UP === 0)
      tx.afterCommit(() => indexes(app).catchUpLater(primitive));
  }
  await head.putAll(written);
  await head.deleteAll(erased);
}

function digestKeys(items: readonly (MemoryItem | undefined)[]): string[] {
  return items.flatMap((item) => digestKey(item) ?? []);
}

/** Stores memories under new versions. For one without a vector, the endpoint, if any, gives one later. */
export async function putMemories(
  draft: Draft,
  changes: readonly MemoryChange[],
): Promise<MemoryItem[]> {
  const { head, tx, app, primitive } = draft;
  const batch = new ItemChanges(draft);
  const items = changes.map(({ slot, fields, vector, digest }) =>
    batch.put(slot, contentOf(fields, vector, digest)),
  );
  await batch.apply();
  const [before, after] = [digestKeys(changes.map(({ slot }) => slot.stored)), digestKeys(items)];
  await head.deleteAll(before.filter((key) => !after.includes(key)));
  await head.putAll(
    after.filter((key) => !before.includes(key)).map((key) => ({ key, meta: "", body: null })),
  );
  await putVectors(draft, changes);
  if (changes.some(({ vector }) => !vector))
    tx.afterCommit(() => embeddings(app).fillLater(primitive.id));
  return items;
}

/** Takes slots of different ids, and tells how many held a live memory. */
export async function removeMemories(draft: Draft, slots: readonly Slot<Attrs>[]): Promise<number> {
  const filled = slots.filter(({ stored }) => stored);
  await draft.head.deleteAll(digestKeys(filled.map(({ stored }) => stored)));
  await putVectors(
    draft,
    filled.map((slot) => ({ slot, vector: null })),
  );
  return removeItems(draft, filled);
}
