import type { ComponentType } from "react";
import { onDemand } from "@/components/ui/on-demand";
import type { PrimitiveType } from "@/lib/core/tools";

/**
 * Each type's data pane, loaded on first use. A pane takes no props (it calls `usePrimitive`),
 * fills a flex column, and is shown for a paused primitive only at a snapshot.
 */
export const PANES: Record<PrimitiveType, ComponentType> = {
  db: onDemand("db", async () => (await import("@/components/db/db-pane")).DbPane),
  fs: onDemand("fs", async () => (await import("@/components/fs/fs-pane")).FsPane),
  kv: onDemand("kv", async () => (await import("@/components/kv/kv-pane")).KvPane),
  memory: onDemand(
    "memory",
    async () => (await import("@/components/memory/memory-pane")).MemoryPane,
  ),
  queue: onDemand("queue", async () => (await import("@/components/queue/queue-pane")).QueuePane),
  storage: onDemand(
    "storage",
    async () => (await import("@/components/storage/storage-pane")).StoragePane,
  ),
  vault: onDemand("vault", async () => (await import("@/components/vault/vault-pane")).VaultPane),
};
