import type { ComponentType } from "react";
import { onDemand } from "@/components/ui/on-demand";
import type { PrimitiveType } from "@/lib/core/tools";

/**
 * Each type's data pane, loaded on first use. A pane takes no props (it calls `usePrimitive`),
 * fills a flex column, and is shown for a paused primitive only at a snapshot.
 */
export const PANES: Record<PrimitiveType, ComponentType> = {
  db: onDemand("db", async () => (await import("@/components/types/db/db-pane")).DbPane),
  fs: onDemand("fs", async () => (await import("@/components/types/fs/fs-pane")).FsPane),
  kv: onDemand("kv", async () => (await import("@/components/types/kv/kv-pane")).KvPane),
  memory: onDemand(
    "memory",
    async () => (await import("@/components/types/memory/memory-pane")).MemoryPane,
  ),
  queue: onDemand(
    "queue",
    async () => (await import("@/components/types/queue/queue-pane")).QueuePane,
  ),
  storage: onDemand(
    "storage",
    async () => (await import("@/components/types/storage/storage-pane")).StoragePane,
  ),
  vault: onDemand(
    "vault",
    async () => (await import("@/components/types/vault/vault-pane")).VaultPane,
  ),
};
