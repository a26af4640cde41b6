import { MAX_DB_BYTES } from "@/lib/core/limits";
import { TYPE_TOOLS } from "@/lib/core/type-tools";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { removeBranches } from "./branches";
import { diffDatabase } from "./diff";
import { exportDatabase } from "./export";
import { importDatabase } from "./import";
import { mergeDatabase } from "./merge";

export const db: TypeDefinition = {
  name: "db",
  ...TYPE_TOOLS.db,
  diff: diffDatabase,
  merge: mergeDatabase,
  export: exportDatabase,
  import: { tool: "db_execute", maxBytes: MAX_DB_BYTES, prepare: importDatabase },
  beforeDelete: removeBranches,
};
