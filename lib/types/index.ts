import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { db } from "./db/definition";
import { fs } from "./fs/definition";
import { kv } from "./kv/definition";
import { memory } from "./memory/definition";
import { queue } from "./queue/definition";
import { storage } from "./storage/definition";
import { vault } from "./vault/definition";

export const TYPES: TypeDefinition[] = [db, kv, fs, storage, queue, vault, memory];
