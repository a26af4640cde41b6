// Every change to a memory goes through here, so that the records beside it stay in step.
import type { Draft } from "@/lib/primitives/draft";
import { putItem, removeItem, type Slot } from "@/lib/primitives/items";
import { embeddings } from "./embeddings/service";
import { putVector } from "./put-vector";
import {
  type Attrs,
  contentOf,
  digestKey,
  type MemoryFields,
  type MemoryItem,
  type StoredVector,
} from "./records";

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
