import { z } from "zod";
import {
  batchOf,
  flag,
  ifVersion,
  key,
  keyPart,
  queryInteger,
  rawJson,
  refuse,
  timestamp,
  ttl,
} from "@/lib/core/fields";
import { MAX_KV_VALUE_BYTES } from "@/lib/core/limits";
import { keyCursor, pageLimit } from "@/lib/core/pages";
import type { RawJson } from "@/lib/core/raw-json";
import { readOnly } from "@/lib/primitives/schemas";
import { parseInt64 } from "./int64";

/** Room for the largest value as base64, even wrapped into lines. */
const value = rawJson(1.5 * MAX_KV_VALUE_BYTES);
const encoding = z.enum(["json", "bytes"]);

export const KvEntry = z.object({
  key: z.string(),
  value: value.optional().describe("Any JSON, or base64 for bytes."),
  encoding,
  version: z.int(),
  expires_at: timestamp.nullable(),
  created_at: timestamp,
  updated_at: timestamp,
  size: z.int().optional().describe("The value's bytes, in a list that asks for sizes."),
});
export type KvEntry = z.infer<typeof KvEntry>;

export const KvEntries = z.object({ data: z.array(KvEntry) });
export type KvEntries = z.infer<typeof KvEntries>;

export const KvPage = z.object({
  data: z.array(KvEntry),
  prefixes: z.array(z.string()).optional(),
  next_cursor: z.string().nullable(),
});
export type KvPage = z.infer<typeof KvPage>;

export const KeyParams = z.object({ key });

export const ListKeys = z.strictObject({
  prefix: keyPart.optional(),
  start: keyPart.optional().describe("The lowest key, inclusive."),
  end: keyPart.optional().describe("The highest key, exclusive."),
  delimiter: keyPart.optional().describe("Rolls keys up into `prefixes`, like folders."),
  reverse: flag,
  values: flag,
  sizes: flag,
  limit: pageLimit(),
  cursor: keyCursor,
});
export type ListKeys = z.infer<typeof ListKeys>;

export const setFields = z.strictObject({
  key: readOnly,
  value,
  encoding: encoding.nullish(),
  ttl: ttl.nullish(),
  keep_ttl: z.boolean().nullish().describe("Keep the key's expiry instead of clearing it."),
  if_version: ifVersion.nullish(),
  version: readOnly,
  expires_at: readOnly,
  created_at: readOnly,
  updated_at: readOnly,
  size: readOnly,
});

export interface SetKey {
  /** JSON text, or bytes. */
  body: string | Buffer;
  ttl?: number | null;
  keep_ttl?: boolean | null;
  if_version?: number | null;
}

/** Either alphabet, padded or not, and wrapped into lines or not. */
function decodeBase64({ text }: RawJson): Buffer | undefined {
  if (text[0] !== '"') return undefined;
  const digits = (JSON.parse(text) as string).replace(/\r?\n/g, "").replace(/={1,2}$/, "");
  const isValid = !/[^\w+/-]/.test(digits) && digits.length % 4 !== 1;
  return isValid ? Buffer.from(digits, "base64") : undefined;
}

export function toSetKey(fields: z.infer<typeof setFields>, context: z.RefinementCtx): SetKey {
  const { value, encoding, ttl, keep_ttl, if_version } = fields;
  const body = encoding === "bytes" ? decodeBase64(value) : value.text;
  if (body === undefined) return refuse(context, 'value: must be base64 when encoding is "bytes"');
  if (Buffer.byteLength(body) > MAX_KV_VALUE_BYTES) {
    return refuse(
      context,
      `value: must be at most ${MAX_KV_VALUE_BYTES} bytes`,
      "payload_too_large",
    );
  }
  if (ttl && keep_ttl) return refuse(context, "keep_ttl: cannot be given with ttl");
  return { body, ttl, keep_ttl, if_version };
}

export const SetKey = setFields.transform(toSetKey);

export const SetItem = setFields
  .extend({ key })
  .transform((fields, context) => ({ key: fields.key, ...toSetKey(fields, context) }));
export type SetItem = z.infer<typeof SetItem>;

export const SetKeys = z.strictObject({ items: batchOf(SetItem), atomic: z.boolean().nullish() });
export type SetKeys = z.infer<typeof SetKeys>;

export const DeleteKey = z.strictObject({ if_version: queryInteger.pipe(ifVersion).optional() });

export const DeletePrefix = z.strictObject({ prefix: keyPart.min(1, "must not be empty") });

export const Keys = z.strictObject({ keys: batchOf(key) });

export const Increment = z.strictObject({
  key,
  by: rawJson(MAX_KV_VALUE_BYTES)
    .optional()
    .transform((by, context) => {
      if (by === undefined || by.text === "null") return 1n;
      return parseInt64(by.text) ?? refuse(context, "must be an integer that fits in 64 bits");
    })
    .meta({ type: ["integer", "null"], format: "int64", description: "Default 1." }),
  ttl: ttl.nullish(),
  ttl_if_new: ttl.nullish().describe("An expiry for the counter, only if this call creates it."),
});
export type Increment = z.infer<typeof Increment>;

export const Expire = z.strictObject({
  key,
  ttl: ttl.nullable().describe("Null clears the expiry."),
});
export type Expire = z.infer<typeof Expire>;

export const DeletedOne = z.object({ deleted: z.boolean() });
export const DeletedMany = z.object({ deleted: z.int() });
