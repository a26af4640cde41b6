import type { TypeDefinition } from "@/lib/primitives/type-definition";

export const fs: TypeDefinition = { name: "fs", readTool: "fs_read" };
