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
import type { PrimitiveType } from "@/lib/core/tools";
import { TYPE_TOOLS, type TypeTools } from "@/lib/core/type-tools";

interface TypeInfo extends TypeTools {
  label: string;
  summary: string;
  /** What the stats' `items` counts. */
  items: string;
  icon: LucideIcon;
  color: string;
  canExport?: boolean;
}

export const TYPES: Record<PrimitiveType, TypeInfo> = {
  kv: {
    ...TYPE_TOOLS.kv,
    label: "KV store",
    summary: "JSON and bytes by key",
    items: "Keys",
    icon: Braces,
    color: "text-accent",
    canExport: true,
  },
  db: {
    ...TYPE_TOOLS.db,
    label: "Database",
    summary: "SQL, with branches",
    items: "Tables",
    icon: Database,
    color: "text-blue",
    canExport: true,
  },
  fs: {
    ...TYPE_TOOLS.fs,
    label: "Filesystem",
    summary: "Files to edit and search",
    items: "Files",
    icon: FolderTree,
    color: "text-warning",
  },
  queue: {
    ...TYPE_TOOLS.queue,
    label: "Queue",
    summary: "Jobs with retries",
    items: "Pending jobs",
    icon: ListOrdered,
    color: "text-orange",
  },
  memory: {
    ...TYPE_TOOLS.memory,
    label: "Memory",
    summary: "Notes to recall",
    items: "Memories",
    icon: Brain,
    color: "text-violet",
  },
  vault: {
    ...TYPE_TOOLS.vault,
    label: "Vault",
    summary: "Encrypted secrets",
    items: "Secrets",
    icon: LockKeyhole,
    color: "text-pink",
  },
  storage: {
    ...TYPE_TOOLS.storage,
    label: "Object store",
    summary: "Large objects, signed links",
    items: "Objects",
    icon: Archive,
    color: "text-green",
    canExport: true,
  },
};

export const TYPE_NAMES = Object.keys(TYPES) as PrimitiveType[];

export function TypeIcon({ type }: { type: PrimitiveType }): ReactNode {
  const { icon: Icon, color } = TYPES[type];
  return <Icon className={color} />;
}
