import type { RawJson } from "@/lib/core/json";
import type { PrimitiveType, Tool } from "@/lib/core/tools";

export interface ApiKey {
  id: string;
  name: string;
  prefix: string;
  group: string | null;
  tools: Tool[] | null;
  disabled: boolean;
  created_at: number;
  expires_at: number | null;
  last_used_at: number | null;
}
export type NewApiKey = ApiKey & { key: string };
export interface Group {
  name: string;
  created_at: number;
  primitives: number;
  size_bytes: number;
  max_bytes: number | null;
}
export interface Workspace {
  plan: "starter" | "pro" | "team" | "enterprise";
  storage_cap_bytes: number | null;
  audit_retention: number;
  groups: number;
  primitives: number;
  size_bytes: number;
}
export interface Usage {
  data: { hour: number; operations: number; errors: number }[];
  operations: number;
  errors: number;
  size_bytes: number;
}
export interface AuditEntry {
  id: string;
  at: number;
  actor: { id: string; name: string };
  group: string | null;
  primitive: string | null;
  primitive_name: string | null;
  action: string;
  targets: string[];
  status: number;
}
export interface PrimitiveInfo {
  id: string;
  group: string;
  type: PrimitiveType;
  name: string;
  created_at: number;
  paused: boolean;
  size_bytes: number;
  forked_from: { id: string | null; group: string; name: string; snapshot: string | null } | null;
}
export interface PrimitiveStats {
  size_bytes: number;
  items: number;
}
export interface SnapshotInfo {
  id: string;
  name: string | null;
  created_at: number;
}
export interface KvEntry {
  key: string;
  value?: RawJson;
  size?: number;
  encoding: "json" | "bytes";
  version: number;
  expires_at: number | null;
  created_at: number;
  updated_at: number;
}
