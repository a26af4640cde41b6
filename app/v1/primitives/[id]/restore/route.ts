import { route } from "@/lib/api/route";
import { restoreSnapshot } from "@/lib/primitives/restore";
import { Restore, SnapshotInfo } from "@/lib/primitives/schemas";

export const POST = route({
  summary: "Go back to a snapshot",
  action: "primitive.restore",
  access: { caller: "key", primitive: "any", tools: ["primitive_snapshot"], feature: "snapshots" },
  body: Restore,
  response: SnapshotInfo,
  idempotent: true,
  handle: (ctx, { body }) => restoreSnapshot(ctx, body.snapshot),
});
