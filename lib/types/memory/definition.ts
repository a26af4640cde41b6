import { MINUTE_MS, SECOND_MS } from "@/lib/core/limits";
import { TYPE_TOOLS } from "@/lib/core/type-tools";
import { diffOfItems } from "@/lib/primitives/time-travel/diff";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { fillVectors } from "./embeddings/fill";
import { describeMemory } from "./memories";
import { mergeMemories } from "./merge";
import { indexes } from "./search/indexes";
import { removeMemories } from "./write";

export const memory: TypeDefinition = {
  name: "memory",
  ...TYPE_TOOLS.memory,
  diff: diffOfItems(describeMemory),
  merge: mergeMemories,
  removeExpired: removeMemories,
  async beforeDelete(tx, app, { id }) {
    tx.afterCommit(() => indexes(app).dropLater(id));
  },
  jobs: [
    { name: "memory vectors", everyMs: SECOND_MS / 2, onEveryServer: true, run: fillVectors },
    {
      name: "memory indexes",
      everyMs: MINUTE_MS,
      onEveryServer: true,
      run: (app) => indexes(app).prune(),
    },
  ],
};
