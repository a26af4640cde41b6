import { MINUTE_MS, SECOND_MS } from "@/lib/core/limits";
import { TYPE_TOOLS } from "@/lib/core/type-tools";
import type { Slot } from "@/lib/primitives/items";
import { diffOfItems } from "@/lib/primitives/time-travel/diff";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { fillVectors } from "./embeddings/fill";
import { mergeMemories } from "./merge";
import { removeMemory } from "./put";
import { type Attrs, memoryOf } from "./records";
import { indexes } from "./search/indexes";

export const memory: TypeDefinition = {
  name: "memory",
  ...TYPE_TOOLS.memory,
  diff: diffOfItems(memoryOf),
  merge: mergeMemories,
  async removeExpired(draft, slot) {
    await removeMemory(draft, slot as Slot<Attrs>);
  },
  async beforeDelete(tx, app, { id }) {
    tx.afterCommit(() => indexes(app).dropLater(id));
  },
  jobs: [
    { name: "memory vectors", everyMs: SECOND_MS / 2, run: fillVectors },
    { name: "memory indexes", everyMs: MINUTE_MS, run: (app) => indexes(app).prune() },
  ],
};
