import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { exportStorage } from "./export";

export const storage: TypeDefinition = {
  name: "storage",
  readTool: "storage_read",
  export: exportStorage,
};
