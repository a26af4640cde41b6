import { z } from "zod";
import { name, queryInteger, timestamp, ttl } from "@/lib/core/fields";
import { DEFAULT_PRIMITIVES_PAGE_ITEMS, MAX_PRIMITIVES_PAGE_ITEMS } from "@/lib/core/limits";
import { idCursor, pageLimit, plainCursor } from "@/lib/core/pages";
import { PRIMITIVE_TYPES } from "@/lib/core/tools";
import { nameSearch } from "@/lib/workspace/schemas";

const type = z.enum(PRIMITIVE_TYPES);
const identity = { id: z.string(), group: z.string(), type, name: z.string() };

/** A snapshot's id or label. */
export const snapshotRef = z.string().min(1, "must not be empty");

/** A field of an answer that a caller may send back, to no effect. */
export const readOnly = z.unknown().optional().meta({ readOnly: true });

export const PrimitiveInfo = z.object({
  ...identity,
  created_at: timestamp,
  paused: z.boolean(),
  size_bytes: z.int().describe("The logical size of the live data."),
  forked_from: z.object({ ...identity, snapshot: z.string().nullable() }).nullable(),
  expires_at: timestamp.nullable().describe("When this fork will be deleted."),
});
export type PrimitiveInfo = z.infer<typeof PrimitiveInfo>;

export const SnapshotInfo = z.object({
  id: z.string(),
  name: z.string().nullable(),
  created_at: timestamp,
  primitive: z.string(),
  checkpoint: z.string().nullable().describe("The group checkpoint that it is part of."),
});
export type SnapshotInfo = z.infer<typeof SnapshotInfo>;

export const PrimitiveStats = PrimitiveInfo.pick({
  id: true,
  type: true,
  name: true,
  size_bytes: true,
  paused: true,
}).extend({ items: z.int() });
export type PrimitiveStats = z.infer<typeof PrimitiveStats>;

export const CreatePrimitive = z.strictObject({ name, type, group: z.string() });
export type CreatePrimitive = z.infer<typeof CreatePrimitive>;

export const ListPrimitives = z.strictObject({
  type: type.optional(),
  group: z.string().optional(),
  name: z.string().optional(),
  search: nameSearch,
  forked_from: z.string().optional().describe("Only the direct forks of this primitive."),
  limit: pageLimit(DEFAULT_PRIMITIVES_PAGE_ITEMS, MAX_PRIMITIVES_PAGE_ITEMS),
  cursor: idCursor,
});
export type ListPrimitives = z.infer<typeof ListPrimitives>;

export const UpdatePrimitive = z.strictObject({
  name: name.nullish(),
  ttl: ttl.nullish().describe("How much longer a fork lives. Null keeps it for good."),
  group: z.never("a primitive cannot move; fork it into the other group instead").optional(),
  id: readOnly,
  type: readOnly,
  created_at: readOnly,
  paused: readOnly,
  size_bytes: readOnly,
  forked_from: readOnly,
  expires_at: readOnly,
});
export type UpdatePrimitive = z.infer<typeof UpdatePrimitive>;

export const CreateSnapshot = z.strictObject({ name: name.nullish() });
export type CreateSnapshot = z.infer<typeof CreateSnapshot>;

export const ListSnapshots = z.strictObject({
  limit: queryInteger
    .refine((limit) => limit >= 1, "must be 1 or more")
    .optional()
    .describe("Page size. Without it, one page holds them all."),
  cursor: plainCursor(/^\d{1,15}$/),
});
export type ListSnapshots = z.infer<typeof ListSnapshots>;

export const SnapshotParams = z.object({ snapshot: snapshotRef });

export const Restore = z
  .strictObject({
    snapshot: snapshotRef.nullish(),
    name: snapshotRef.nullish().describe("Another name for `snapshot`."),
  })
  .refine((body) => body.snapshot ?? body.name, { path: ["snapshot"], error: "is required" })
  .refine(({ snapshot, name }) => !snapshot || !name || snapshot === name, {
    path: ["name"],
    error: "differs from snapshot; give only one",
  })
  .transform((body) => ({ snapshot: (body.snapshot ?? body.name) as string }));

export const Fork = z.strictObject({
  name: name.nullish(),
  group: z.string().nullish(),
  snapshot: snapshotRef.nullish(),
  ttl: ttl.nullish().describe("The copy is deleted after this long."),
});
export type Fork = z.infer<typeof Fork>;
