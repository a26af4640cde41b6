import { z } from "zod";
import { duration, flag, keyPart, moment, name, timestamp } from "@/lib/core/fields";
import {
  MAX_API_KEY_LIFETIME_MS,
  MAX_AUDIT_RETENTION_MS,
  MAX_CHECKPOINTS_KEPT,
  MAX_TTL_MS,
  SECOND_MS,
} from "@/lib/core/limits";
import { idCursor, pageLimit, plainCursor } from "@/lib/core/pages";
import { TOOLS } from "@/lib/core/tools";

const bytes = z.int().nonnegative();

/** Part of a name. Names are lowercase, so the search ignores case. */
export const nameSearch = z
  .string()
  .transform((text) => text.trim().toLowerCase() || undefined)
  .optional();

export const GroupInfo = z.object({
  name: z.string(),
  created_at: timestamp,
  primitives: z.int(),
  size_bytes: bytes,
  max_bytes: bytes.nullable().describe("Past this size, the group's writes are refused."),
  checkpoint_every: z.number().nullable().describe("Seconds between scheduled checkpoints."),
  checkpoint_keep: z.int().describe("How many scheduled checkpoints are kept."),
});
export type GroupInfo = z.infer<typeof GroupInfo>;

export const GroupParams = z.object({ name: z.string() });

export const UpdateGroup = z.strictObject({
  name: name.optional(),
  max_bytes: bytes.nullish(),
  checkpoint_every: duration(SECOND_MS, MAX_TTL_MS).nullish(),
  checkpoint_keep: z.int().min(1).max(MAX_CHECKPOINTS_KEPT).nullish(),
});
export type UpdateGroup = z.infer<typeof UpdateGroup>;

export const CreateGroup = UpdateGroup.extend({ name });
export type CreateGroup = z.infer<typeof CreateGroup>;

export const DeleteGroup = z.strictObject({ force: flag.describe("Delete its primitives too.") });

export const ListGroups = z.strictObject({
  search: nameSearch,
  limit: pageLimit(),
  cursor: plainCursor(/^[a-z0-9._-]+$/),
});
export type ListGroups = z.infer<typeof ListGroups>;

const tools = z.array(z.enum(TOOLS)).transform((list) => [...new Set(list)]);

export const ApiKeyInfo = z.object({
  id: z.string(),
  name: z.string(),
  prefix: z.string().describe("The start of the secret, to tell keys apart."),
  group: z.string().nullable().describe("Null for an account key."),
  tools: z.array(z.enum(TOOLS)).nullable().describe("Null for all tools."),
  disabled: z.boolean(),
  created_at: timestamp,
  expires_at: timestamp.nullable(),
  last_used_at: timestamp.nullable(),
});
export type ApiKeyInfo = z.infer<typeof ApiKeyInfo>;

export const NewApiKey = ApiKeyInfo.extend({ key: z.string().describe("Shown only this once.") });
export type NewApiKey = z.infer<typeof NewApiKey>;

export const ApiKeyParams = z.object({ keyId: z.string() });

export const CreateApiKey = z
  .strictObject({
    name: z
      .string()
      .trim()
      .regex(/^[^\p{Cc}\p{Cs}]{1,100}$/u, "must be 1 to 100 printable characters"),
    group: name.nullish(),
    tools: tools.nullish(),
    account: z.boolean().nullish(),
    expires_in: duration(SECOND_MS, MAX_API_KEY_LIFETIME_MS).nullish(),
  })
  .refine(
    (key) => Boolean(key.account) !== Boolean(key.group),
    "give either group or account: true",
  )
  .refine((key) => !(key.account && key.tools), {
    path: ["tools"],
    error: "an account key has every tool",
  });
export type CreateApiKey = z.infer<typeof CreateApiKey>;

export const UpdateApiKey = z.strictObject({
  disabled: z.boolean().optional(),
  tools: tools.optional(),
});
export type UpdateApiKey = z.infer<typeof UpdateApiKey>;

export const ListApiKeys = z.strictObject({
  group: z.string().optional(),
  search: nameSearch,
  limit: pageLimit(),
  cursor: idCursor,
});
export type ListApiKeys = z.infer<typeof ListApiKeys>;

export const SignIn = z
  .strictObject({
    key: z.string().trim().nullish(),
    token: z.string().nullish().describe("From the one-time link that the server prints."),
  })
  .refine(({ key, token }) => Boolean(key) !== Boolean(token), "give either key or token");
export type SignIn = z.infer<typeof SignIn>;

const plan = z.enum(["starter", "pro", "team", "enterprise"]);

export const WorkspaceInfo = z.object({
  plan,
  storage_cap_bytes: bytes.describe("Enforced on the starter plan only."),
  audit_retention: z.number().describe("Seconds."),
  groups: z.int(),
  primitives: z.int(),
  size_bytes: bytes,
});
export type WorkspaceInfo = z.infer<typeof WorkspaceInfo>;

export const UpdateWorkspace = z.strictObject({
  plan: plan.optional(),
  storage_cap_bytes: bytes.nullish(),
  audit_retention: duration(SECOND_MS, MAX_AUDIT_RETENTION_MS).nullish(),
});
export type UpdateWorkspace = z.infer<typeof UpdateWorkspace>;

export const AuditEntry = z.object({
  id: z.string(),
  at: timestamp,
  actor: z.object({ id: z.string(), name: z.string() }),
  group: z.string().nullable(),
  primitive: z.string().nullable(),
  primitive_name: z.string().nullable(),
  action: z.string(),
  targets: z.array(z.string()),
  status: z.int(),
});
export type AuditEntry = z.infer<typeof AuditEntry>;

export const ListAudit = z.strictObject({
  action: z.string().optional(),
  actor: z.string().optional().describe("An API key's id or name."),
  group: z.string().optional(),
  target: keyPart.optional(),
  since: moment.optional(),
  until: moment.optional(),
  limit: pageLimit(),
  cursor: plainCursor(/^\d{1,15}$/),
});
export type ListAudit = z.infer<typeof ListAudit>;

const counts = { operations: z.int(), errors: z.int() };

export const UsageReport = z.object({
  data: z.array(z.object({ hour: timestamp, ...counts })).describe("The hours with any calls."),
  ...counts,
  size_bytes: bytes,
});
export type UsageReport = z.infer<typeof UsageReport>;

export const ReadUsage = z.strictObject({
  group: z.string().optional(),
  primitive: z.string().optional(),
  since: moment.optional().describe("Default: 24 hours ago."),
});
export type ReadUsage = z.infer<typeof ReadUsage>;
