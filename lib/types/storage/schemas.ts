import { z } from "zod";
import { duration, key, keyPart, timestamp } from "@/lib/core/fields";
import { MAX_SIGNED_URL_MS, SECOND_MS } from "@/lib/core/limits";
import { keyCursor, pageLimit } from "@/lib/core/pages";

export const ObjectInfo = z.object({
  key: z.string(),
  size: z.int(),
  content_type: z.string(),
  etag: z.string().describe("As in the ETag header, with its quotes."),
  sha256: z.string(),
  metadata: z.record(z.string(), z.string()).describe("The X-Meta-* headers, by lowercase name."),
  created_at: timestamp,
  updated_at: timestamp,
});
export type ObjectInfo = z.infer<typeof ObjectInfo>;

export const ObjectPage = z.object({
  data: z.array(ObjectInfo),
  prefixes: z.array(z.string()),
  next_cursor: z.string().nullable(),
});
export type ObjectPage = z.infer<typeof ObjectPage>;

export const ObjectParams = z.object({ key });

export const ListObjects = z.strictObject({
  prefix: keyPart.optional(),
  delimiter: keyPart.optional().describe("Rolls keys up into `prefixes`, like folders."),
  limit: pageLimit(),
  cursor: keyCursor,
});
export type ListObjects = z.infer<typeof ListObjects>;

export const DeletedObject = z.object({ deleted: z.boolean() });
export type DeletedObject = z.infer<typeof DeletedObject>;

export const SignUrl = z
  .strictObject({
    key,
    method: z.enum(["GET", "PUT"]),
    expires_in: duration(SECOND_MS, MAX_SIGNED_URL_MS).nullish().describe("15 minutes by default."),
    max_bytes: z.int().nonnegative().nullish().describe("The largest upload that the URL takes."),
  })
  .refine(({ method, max_bytes }) => method === "PUT" || typeof max_bytes !== "number", {
    path: ["max_bytes"],
    error: 'applies only to the method "PUT"',
  });
export type SignUrl = z.infer<typeof SignUrl>;

export const SignedUrl = z.object({ url: z.string(), expires_at: timestamp });
export type SignedUrl = z.infer<typeof SignedUrl>;
