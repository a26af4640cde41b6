import type { Draft } from "@/lib/primitives/draft";
import type { Slot } from "@/lib/primitives/items";
import { noteChange } from "./journal";
import { readVectorInfo, type StoredVector, VECTOR_PREFIX, type VectorInfo } from "./records";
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
