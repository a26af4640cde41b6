import { diffOfItems } from "@/lib/primitives/time-travel/diff";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { mergeFiles } from "./merge";
import { describeEntry, type FileItem } from "./tree";

export const fs: TypeDefinition = {
  name: "fs",
  readTool: "fs_read",
  listTools: ["fs_read"],
  diff: diffOfItems((item: FileItem) => describeEntry(item.key, item)),
  merge: mergeFiles,
};
