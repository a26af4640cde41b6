import { z } from "zod";
import { duration, ifVersion, key, keyPart, queryInteger, timestamp } from "@/lib/core/fields";
import {
  MAX_API_KEY_LIFETIME_MS,
  MAX_SECRET_BYTES,
  MAX_SECRET_DESCRIPTION_CHARS,
  MIN_TTL_MS,
} from "@/lib/core/limits";
import { idCursor, keyCursor, pageLimit } from "@/lib/core/pages";
import { readOnly } from "@/lib/primitives/schemas";

export const SecretInfo = z.object({
  name: z.string(),
  description: z.string().nullable(),
  version: z.int(),
  created_at: timestamp,
  updated_at: timestamp,
});
export type SecretInfo = z.infer<typeof SecretInfo>;

export const Secret = SecretInfo.extend({ value: z.string() });
export type Secret = z.infer<typeof Secret>;

export const SecretParams = z.object({ name: key });

export const SetSecret = z.strictObject({
  name: readOnly,
  value: z
    .string()
    .refine((text) => Buffer.byteLength(text) <= MAX_SECRET_BYTES, {
      error: `must be at most ${MAX_SECRET_BYTES} bytes`,
      params: { code: "payload_too_large" },
    })
    .refine((text) => text.isWellFormed(), "must not contain a lone surrogate"),
  description: z
    .string()
    .max(MAX_SECRET_DESCRIPTION_CHARS)
    .nullish()
    .describe("Not encrypted. It is kept if absent, and cleared by an empty string."),
  if_version: ifVersion.nullish(),
  version: readOnly,
  created_at: readOnly,
  updated_at: readOnly,
});
export type SetSecret = z.infer<typeof SetSecret>;

export const GetSecret = z.strictObject({
  version: queryInteger.pipe(z.int().positive()).optional().describe("Default: the current one."),
});

export const ListSecrets = z.strictObject({
  prefix: keyPart.optional(),
  limit: pageLimit(),
  cursor: keyCursor,
});
export type ListSecrets = z.infer<typeof ListSecrets>;

export const DeleteSecret = z.strictObject({ if_version: queryInteger.pipe(ifVersion).optional() });

export const DeletedSecret = z.object({ deleted: z.boolean() });

export const Grant = z.object({
  id: z.string(),
  api_key: z.string(),
  api_key_name: z.string(),
  secret: z.string(),
  expires_at: timestamp.nullable(),
  created_at: timestamp,
});
export type Grant = z.infer<typeof Grant>;

export const CreateGrant = z.strictObject({
  api_key: z.string().describe("The id of a key that is scoped to the vault's group."),
  secret: key.describe("A name, `dir/*` for all names under `dir/`, or `*` for all."),
  expires_in: duration(MIN_TTL_MS, MAX_API_KEY_LIFETIME_MS).nullish(),
});
export type CreateGrant = z.infer<typeof CreateGrant>;

export const ListGrants = z.strictObject({ limit: pageLimit(), cursor: idCursor });
export type ListGrants = z.infer<typeof ListGrants>;

export const GrantParams = z.object({ grantId: z.string() });
