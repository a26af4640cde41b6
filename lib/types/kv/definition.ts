import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { exportKv } from "./export";

export const kv: TypeDefinition = { name: "kv", readTool: "kv_get", export: exportKv };
