import { MAX_DB_BYTES } from "@/lib/core/limits";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { removeBranches } from "./branches";
import { diffDatabase } from "./diff";
import { exportDatabase, importDatabase } from "./files";
import { mergeDatabase } from "./merge";

export const db: TypeDefinition = {
  name: "db",
  readTool: "db_query",
  listTools: ["db_query"],
  diff: diffDatabase,
  merge: mergeDatabase,
  export: exportDatabase,
  import: { tool: "db_execute", maxBytes: MAX_DB_BYTES, prepare: importDatabase },
  beforeDelete: removeBranches,
};
