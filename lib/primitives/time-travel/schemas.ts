import { z } from "zod";
import { keyPart, name, timestamp } from "@/lib/core/fields";
import { idCursor, keyCursor, pageLimit } from "@/lib/core/pages";
import { SnapshotInfo, snapshotRef } from "@/lib/primitives/schemas";

const side = snapshotRef.describe('A snapshot, "live", or "base": where this fork began.');

export const ReadDiff = z.strictObject({
  from: side,
  to: side.default("live"),
  prefix: keyPart.optional(),
  limit: pageLimit(),
  cursor: keyCursor,
});
export type ReadDiff = z.infer<typeof ReadDiff>;

export const Difference = z.object({
  key: z.string(),
  change: z.enum(["added", "changed", "removed"]),
  before: z.unknown().describe("The item as its type shows it, or null."),
  after: z.unknown(),
});
export type Difference<Item = unknown> = Omit<z.infer<typeof Difference>, "before" | "after"> & {
  before: Item | null;
  after: Item | null;
};

export const Merge = z.strictObject({
  fork: z.string().describe("The id of a direct fork of this primitive."),
  on_conflict: z.enum(["fail", "ours", "theirs"]).nullish(),
  dry_run: z.boolean().nullish(),
});
export type Merge = z.infer<typeof Merge>;

export const MergeResult = z.object({
  applied: z.int().describe("How many items were written or removed."),
  conflicts: z.array(z.string()).describe("The keys that both sides changed, in different ways."),
});
export type MergeResult = z.infer<typeof MergeResult>;

export const UndoPoint = z.object({
  action: z.string().describe("What an undo would reverse."),
  created_at: timestamp,
  expires_at: timestamp,
  allowed: z.boolean().describe("Whether the calling key may undo it."),
});
export type UndoPoint = z.infer<typeof UndoPoint>;

export const CheckpointInfo = z.object({
  id: z.string(),
  name: z.string().nullable(),
  created_at: timestamp,
  made_by: z.enum(["account", "scoped", "schedule"]),
  snapshots: z.array(SnapshotInfo),
});
export type CheckpointInfo = z.infer<typeof CheckpointInfo>;

const checkpointRef = snapshotRef.describe("A checkpoint's id or name.");

export const CheckpointParams = z.object({ name: z.string(), checkpoint: checkpointRef });

export const CreateCheckpoint = z.strictObject({ name: name.nullish() });
export type CreateCheckpoint = z.infer<typeof CreateCheckpoint>;

export const ListCheckpoints = z.strictObject({ limit: pageLimit(), cursor: idCursor });
export type ListCheckpoints = z.infer<typeof ListCheckpoints>;

export const RestoreGroup = z.strictObject({ checkpoint: checkpointRef });

export const ForkGroup = z.strictObject({ name, checkpoint: checkpointRef.nullish() });
export type ForkGroup = z.infer<typeof ForkGroup>;

export const Watch = z.strictObject({
  prefix: keyPart.optional(),
  after: z
    .string()
    .optional()
    .describe("An event id to resume from, for a client that cannot send Last-Event-ID."),
});
export type Watch = z.infer<typeof Watch>;

export const WatchEvent = z.object({
  action: z.string(),
  targets: z.array(z.string()),
  prefix: z.string().optional().describe("Anything that starts with this may have changed."),
  at: timestamp,
});
export type WatchEvent = z.infer<typeof WatchEvent>;

/** What every operation of a transaction has, beside its own route's fields. */
export function operationFields<Op extends string>(
  op: Op,
): { primitive: z.ZodString; op: z.ZodLiteral<Op> } {
  return { primitive: z.string(), op: z.literal(op) };
}
