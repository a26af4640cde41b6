import { z } from "zod";
import { ifVersion, key } from "@/lib/core/fields";
import { applyItemWrite, type ItemWrite } from "@/lib/primitives/item-writes";
import { requireVersion } from "@/lib/primitives/items";
import { operationFields } from "@/lib/primitives/time-travel/schemas";
import type { Operation } from "@/lib/primitives/time-travel/transaction";
import { deleting } from "./delete";
import { incrementing } from "./increment";
import { Increment, setFields, toSetKey } from "./schemas";
import { setting } from "./write";

function onKey(
  { primitive, op }: Pick<Operation, "primitive" | "op">,
  tool: Operation["tool"],
  write: ItemWrite<object>,
): Operation {
  return {
    primitive,
    op,
    tool,
    apply: (draft) => applyItemWrite(draft, write),
    changeOf: () => (tool === "kv_get" ? undefined : { targets: [write.key] }),
  };
}

function checking(key: string, version: number): ItemWrite<{ key: string; version: number }> {
  return {
    key,
    make(slot) {
      requireVersion(slot, version, "key");
      return { key, version };
    },
  };
}

export const KV_OPERATIONS = [
  z
    .strictObject({ ...operationFields("kv.check"), key, if_version: ifVersion })
    .transform((input) => onKey(input, "kv_get", checking(input.key, input.if_version))),
  setFields.extend({ ...operationFields("kv.set"), key }).transform((input, context) => {
    const set = toSetKey(input, context);
    return set === z.NEVER ? z.NEVER : onKey(input, "kv_set", setting(input.key, set));
  }),
  z
    .strictObject({ ...operationFields("kv.delete"), key, if_version: ifVersion.nullish() })
    .transform((input) => onKey(input, "kv_delete", deleting(input.key, input.if_version))),
  Increment.extend(operationFields("kv.incr")).transform((input) =>
    onKey(input, "kv_set", incrementing(input)),
  ),
] as const;
