import { MAX_IMPORT_BYTES } from "@/lib/core/limits";
import { TYPE_TOOLS } from "@/lib/core/type-tools";
import { diffOfItems } from "@/lib/primitives/time-travel/diff";
import { mergeOfItems } from "@/lib/primitives/time-travel/merge";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { describeEntry } from "./entries";
import { exportKv } from "./export";
import { importKv } from "./import";

export const kv: TypeDefinition = {
  name: "kv",
  ...TYPE_TOOLS.kv,
  diff: diffOfItems(describeEntry),
  merge: mergeOfItems({ tools: TYPE_TOOLS.kv.mergeTools }),
  export: exportKv,
  import: { tool: "kv_set", maxBytes: MAX_IMPORT_BYTES, prepare: importKv },
};
