import { MINUTE_MS, SECOND_MS } from "@/lib/core/limits";
import type { Slot } from "@/lib/primitives/items";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { fillVectors } from "./embeddings/fill";
import { removeMemory } from "./put";
import type { Attrs } from "./records";
import { indexes } from "./search/indexes";

export const memory: TypeDefinition = {
  name: "memory",
  readTool: "memory_recall",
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
