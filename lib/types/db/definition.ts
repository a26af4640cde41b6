import { MAX_DB_BYTES } from "@/lib/core/limits";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { removeBranches } from "./branches";
import { exportDatabase, importDatabase } from "./files";

export const db: TypeDefinition = {
  name: "db",
  readTool: "db_query",
  listTools: ["db_query"],
  export: exportDatabase,
  import: { tool: "db_execute", maxBytes: MAX_DB_BYTES, prepare: importDatabase },
  beforeDelete: removeBranches,
};
