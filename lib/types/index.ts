import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { kv } from "./kv/definition";

export const TYPES: TypeDefinition[] = [
  // One line per type.
  kv,
];
