import type { PrimitiveType, Tool } from "./tools";

export interface TypeTools {
  /** What stats and export need. */
  readTool: Tool;
  /** What diff and watch need. */
  listTools: readonly Tool[];
  /** The type's read, write and delete tools. Absent for a type that cannot be merged. */
  mergeTools?: readonly Tool[];
}

/** The server enforces these, and the console offers only what they allow. */
export const TYPE_TOOLS = {
  kv: {
    readTool: "kv_get",
    listTools: ["kv_get", "kv_list"],
    mergeTools: ["kv_get", "kv_set", "kv_delete"],
  },
  db: { readTool: "db_query", listTools: ["db_query"], mergeTools: ["db_query", "db_execute"] },
  fs: {
    readTool: "fs_read",
    listTools: ["fs_read"],
    mergeTools: ["fs_read", "fs_write", "fs_delete"],
  },
  queue: { readTool: "queue_receive", listTools: ["queue_receive"] },
  memory: {
    readTool: "memory_recall",
    listTools: ["memory_recall"],
    mergeTools: ["memory_recall", "memory_remember", "memory_forget"],
  },
  vault: { readTool: "vault_list", listTools: ["vault_list"] },
  storage: {
    readTool: "storage_read",
    listTools: ["storage_read"],
    mergeTools: ["storage_read", "storage_write", "storage_delete"],
  },
} as const satisfies Record<PrimitiveType, TypeTools>;
