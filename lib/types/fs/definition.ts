import { TYPE_TOOLS } from "@/lib/core/type-tools";
import { diffOfItems } from "@/lib/primitives/time-travel/diff";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { mergeFiles } from "./merge";
import { describeEntry, type FileItem } from "./tree";

export const fs: TypeDefinition = {
  name: "fs",
  ...TYPE_TOOLS.fs,
  diff: diffOfItems((item: FileItem) => describeEntry(item.key, item)),
  merge: mergeFiles,
};
