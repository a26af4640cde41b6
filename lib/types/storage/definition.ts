import { MAX_IMPORT_BYTES } from "@/lib/core/limits";
import { TYPE_TOOLS } from "@/lib/core/type-tools";
import { diffOfItems } from "@/lib/primitives/time-travel/diff";
import { mergeOfItems } from "@/lib/primitives/time-travel/merge";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { exportStorage } from "./export";
import { importStorage } from "./import";
import { describeObject } from "./objects";

export const storage: TypeDefinition = {
  name: "storage",
  ...TYPE_TOOLS.storage,
  diff: diffOfItems(describeObject),
  merge: mergeOfItems({ tools: TYPE_TOOLS.storage.mergeTools }),
  export: exportStorage,
  import: { tool: "storage_write", maxBytes: MAX_IMPORT_BYTES, prepare: importStorage },
};
