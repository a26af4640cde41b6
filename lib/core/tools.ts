/** What a scoped API key can be allowed to do. */
export const TOOLS = [
  "primitive_create",
  "primitive_snapshot",
  "primitive_fork",
  "kv_get",
  "kv_list",
  "kv_set",
  "kv_delete",
  "db_query",
  "db_execute",
  "db_branch",
  "fs_read",
  "fs_write",
  "fs_delete",
  "queue_send",
  "queue_receive",
  "queue_manage",
  "memory_remember",
  "memory_recall",
  "memory_forget",
  "vault_list",
  "vault_read",
  "vault_write",
  "storage_read",
  "storage_write",
  "storage_delete",
] as const;

export type Tool = (typeof TOOLS)[number];

export const PRIMITIVE_TYPES = ["db", "fs", "queue", "memory", "vault", "kv", "storage"] as const;

export type PrimitiveType = (typeof PRIMITIVE_TYPES)[number];

/** As a `snapshot` to read at: where a fork began. No label can be spelt this way. */
export const FORK_BASE = "@base";
