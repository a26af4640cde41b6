import {
  Archive,
  Braces,
  Brain,
  Database,
  FolderTree,
  ListOrdered,
  LockKeyhole,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import type { PrimitiveType, Tool } from "@/lib/core/tools";

interface TypeInfo {
  label: string;
  summary: string;
  /** What the stats' `items` counts. */
  items: string;
  icon: LucideIcon;
  color: string;
  /** The tool that stats and export need. */
  readTool: Tool;
  /** What diff and watch need. */
  listTools: Tool[];
  /** Absent for a type that cannot be merged. */
  mergeTools?: Tool[];
  canExport?: boolean;
}

export const TYPES: Record<PrimitiveType, TypeInfo> = {
  kv: {
    label: "KV store",
    summary: "JSON and bytes by key",
    items: "Keys",
    icon: Braces,
    color: "text-accent",
    readTool: "kv_get",
    listTools: ["kv_get", "kv_list"],
    mergeTools: ["kv_get", "kv_set", "kv_delete"],
    canExport: true,
  },
  db: {
    label: "Database",
    summary: "SQL, with branches",
    items: "Tables",
    icon: Database,
    color: "text-blue",
    readTool: "db_query",
    listTools: ["db_query"],
    mergeTools: ["db_query", "db_execute"],
    canExport: true,
  },
  fs: {
    label: "Filesystem",
    summary: "Files to edit and search",
    items: "Files",
    icon: FolderTree,
    color: "text-warning",
    readTool: "fs_read",
    listTools: ["fs_read"],
    mergeTools: ["fs_read", "fs_write", "fs_delete"],
  },
  queue: {
    label: "Queue",
    summary: "Jobs with retries",
    items: "Pending jobs",
    icon: ListOrdered,
    color: "text-orange",
    readTool: "queue_receive",
    listTools: ["queue_receive"],
  },
  memory: {
    label: "Memory",
    summary: "Notes to recall",
    items: "Memories",
    icon: Brain,
    color: "text-violet",
    readTool: "memory_recall",
    listTools: ["memory_recall"],
    mergeTools: ["memory_recall", "memory_remember", "memory_forget"],
  },
  vault: {
    label: "Vault",
    summary: "Encrypted secrets",
    items: "Secrets",
    icon: LockKeyhole,
    color: "text-pink",
    readTool: "vault_list",
    listTools: ["vault_list"],
  },
  storage: {
    label: "Object store",
    summary: "Large objects, signed links",
    items: "Objects",
    icon: Archive,
    color: "text-green",
    readTool: "storage_read",
    listTools: ["storage_read"],
    mergeTools: ["storage_read", "storage_write", "storage_delete"],
    canExport: true,
  },
};

export const TYPE_NAMES = Object.keys(TYPES) as PrimitiveType[];

export function TypeIcon({ type }: { type: PrimitiveType }): ReactNode {
  const { icon: Icon, color } = TYPES[type];
  return <Icon className={color} />;
}
