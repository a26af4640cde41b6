import { operationFields } from "@/lib/primitives/time-travel/schemas";
import type { Operation } from "@/lib/primitives/time-travel/transaction";
import { applyRemember, changeOfRemember } from "./remember";
import { type Memory, Remember } from "./schemas";

export const MEMORY_OPERATIONS = [
  Remember.extend(operationFields("memory.remember")).transform(
    ({ primitive, op, memories }): Operation<{ data: Memory[] }> => ({
      primitive,
      op,
      tool: "memory_remember",
      // An embeddings endpoint fills in the vectors afterwards.
      apply: async (draft) => ({ data: await applyRemember(draft, memories) }),
      changeOf: changeOfRemember,
    }),
  ),
] as const;
