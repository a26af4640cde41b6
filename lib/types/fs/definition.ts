import { TYPE_TOOLS } from "@/lib/core/type-tools";
import { diffOfItems } from "@/lib/primitives/time-travel/diff";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { describeEntry, type FileItem } from "./files";
import { mergeFiles } from "./merge";

export const fs: TypeDefinition = {
  name: "fs",
  ...TYPE_TOOLS.fs,
  diff: diffOfItems((item: FileItem) => describeEntry(item.key, item)),
  merge: mergeFiles,
};
