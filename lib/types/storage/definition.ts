import { MAX_IMPORT_BYTES } from "@/lib/core/limits";
import { TYPE_TOOLS } from "@/lib/core/type-tools";
import { applyItemWrite } from "@/lib/primitives/item-writes";
import { copyItem } from "@/lib/primitives/items";
import { diffOfItems } from "@/lib/primitives/time-travel/diff";
import { mergeOfItems } from "@/lib/primitives/time-travel/merge";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { deleting } from "./delete";
import { exportStorage } from "./export";
import { importStorage } from "./import";
import { describeObject } from "./objects";

export const storage: TypeDefinition = {
  name: "storage",
  ...TYPE_TOOLS.storage,
  diff: diffOfItems(describeObject),
  merge: mergeOfItems({
    tools: TYPE_TOOLS.storage.mergeTools,
    write: copyItem,
    remove: (draft, key) => applyItemWrite(draft, deleting(key)),
  }),
  export: exportStorage,
  import: { tool: "storage_write", maxBytes: MAX_IMPORT_BYTES, prepare: importStorage },
};
