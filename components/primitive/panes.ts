import type { ComponentType } from "react";
import type { PrimitiveType } from "@/lib/core/tools";

/**
 * Each type's data pane, loaded on first use. A pane takes no props (it calls `usePrimitive`),
 * fills a flex column, and is shown for a paused primitive only at a snapshot.
 */
export const PANES: Partial<Record<PrimitiveType, () => Promise<ComponentType>>> = {
  db: async () => (await import("@/components/db/db-pane")).DbPane,
  fs: async () => (await import("@/components/fs/fs-pane")).FsPane,
  kv: async () => (await import("@/components/kv/kv-pane")).KvPane,
  memory: async () => (await import("@/components/memory/memory-pane")).MemoryPane,
  queue: async () => (await import("@/components/queue/queue-pane")).QueuePane,
  storage: async () => (await import("@/components/storage/storage-pane")).StoragePane,
  vault: async () => (await import("@/components/vault/vault-pane")).VaultPane,
};
