import { z } from "zod";
import { ifVersion, key } from "@/lib/core/fields";
import { findSlot, requireVersion } from "@/lib/primitives/items";
import { operationFields } from "@/lib/primitives/time-travel/schemas";
import type { Operation } from "@/lib/primitives/time-travel/transaction";
import { applyDelete } from "./delete";
import { applyIncrement } from "./increment";
import { Increment, setFields, toSetKey } from "./schemas";
import { applySet } from "./write";

function onKey(
  { primitive, op, key }: Pick<Operation, "primitive" | "op"> & { key: string },
  tool: Operation["tool"],
  apply: Operation["apply"],
): Operation {
  return {
    primitive,
    op,
    tool,
    apply,
    changeOf: () => (tool === "kv_get" ? undefined : { targets: [key] }),
  };
}

export const KV_OPERATIONS = [
  z
    .strictObject({ ...operationFields("kv.check"), key, if_version: ifVersion })
    .transform((input) =>
      onKey(input, "kv_get", async (draft) => {
        requireVersion(await findSlot(draft, input.key), input.if_version, "key");
        return { key: input.key, version: input.if_version };
      }),
    ),
  setFields.extend({ ...operationFields("kv.set"), key }).transform((input, context) => {
    const set = toSetKey(input, context);
    return onKey(input, "kv_set", (draft) => applySet(draft, input.key, set));
  }),
  z
    .strictObject({ ...operationFields("kv.delete"), key, if_version: ifVersion.nullish() })
    .transform((input) =>
      onKey(input, "kv_delete", async (draft) => ({
        deleted: await applyDelete(draft, input.key, input.if_version),
      })),
    ),
  Increment.extend(operationFields("kv.incr")).transform((input) =>
    onKey(input, "kv_set", (draft) => applyIncrement(draft, input)),
  ),
] as const;
