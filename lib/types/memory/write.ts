// Every change to a memory goes through here, so that the records beside it stay in step.
import type { Draft } from "@/lib/primitives/draft";
import { putItem, removeItem, type Slot } from "@/lib/primitives/items";
import { embeddings } from "./embeddings/service";
import { noteChange } from "./journal";
import {
  type Attrs,
  contentOf,
  digestKey,
  type MemoryFields,
  type MemoryItem,
  readVectorInfo,
  type StoredVector,
  VECTOR_PREFIX,
  type VectorInfo,
} from "./memories";
import { indexes } from "./search/indexes";
import { vectorToBytes } from "./vector";

/** The index catches up this often unasked, so that a recall after a bulk load has little to do. */
const CHANGES_PER_CATCH_UP = 256;

/** Sets or removes a memory's vector, and notes in the journal that the memory has changed. */
export async function putVector(
  draft: Draft,
  { key: id, stored }: Slot,
  vector: StoredVector | null,
): Promise<void> {
  const before = stored && (await readVectorInfo(draft.head, id));
  if (vector) {
    const info: VectorInfo = [vector.model, vector.values.length];
    await draft.head.put(VECTOR_PREFIX + id, JSON.stringify(info), vectorToBytes(vector.values));
  } else if (before) {
    await draft.head.delete(VECTOR_PREFIX + id);
  }
  const [changes] = await noteChange(draft, id, before?.[1] ?? 0, vector?.values.length ?? 0);
  if (changes % CHANGES_PER_CATCH_UP !== 0) return;
  draft.tx.afterCommit(() => indexes(draft.app).catchUpLater(draft.primitive));
}

async function moveDigest(draft: Draft, before?: MemoryItem, after?: MemoryItem): Promise<void> {
  const [oldKey, newKey] = [digestKey(before), digestKey(after)];
  if (oldKey === newKey) return;
  if (oldKey) await draft.head.delete(oldKey);
  if (newKey) await draft.head.put(newKey, "");
}

/** Stores a memory under a new version. Without a vector, the endpoint, if any, gives one later. */
export async function putMemory(
  draft: Draft,
  slot: Slot<Attrs>,
  fields: MemoryFields,
  vector: StoredVector | null,
): Promise<MemoryItem> {
  const item = await putItem(draft, slot, contentOf(fields, vector));
  await moveDigest(draft, slot.stored, item);
  await putVector(draft, slot, vector);
  if (!vector) draft.tx.afterCommit(() => embeddings(draft.app).fillLater(draft.primitive.id));
  return item;
}

/** Tells whether a live memory was removed. */
export async function removeMemory(draft: Draft, slot: Slot<Attrs>): Promise<boolean> {
  if (!slot.stored) return false;
  await moveDigest(draft, slot.stored);
  await putVector(draft, slot, null);
  return removeItem(draft, slot);
}
