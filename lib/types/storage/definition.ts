import { MAX_IMPORT_BYTES } from "@/lib/core/limits";
import { copyItem } from "@/lib/primitives/items";
import { diffOfItems } from "@/lib/primitives/time-travel/diff";
import { mergeOfItems } from "@/lib/primitives/time-travel/merge";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { exportStorage } from "./export";
import { importStorage } from "./import";
import { describeObject } from "./objects";
import { applyDeleteObject } from "./write";

export const storage: TypeDefinition = {
  name: "storage",
  readTool: "storage_read",
  listTools: ["storage_read"],
  diff: diffOfItems(describeObject),
  merge: mergeOfItems({
    tools: ["storage_read", "storage_write", "storage_delete"],
    write: copyItem,
    remove: applyDeleteObject,
  }),
  export: exportStorage,
  import: { tool: "storage_write", maxBytes: MAX_IMPORT_BYTES, prepare: importStorage },
};
