import { route } from "@/lib/api/route";
import { SnapshotParams } from "@/lib/primitives/schemas";
import { deleteSnapshot } from "@/lib/primitives/snapshots";

export const DELETE = route({
  summary: "Delete a snapshot",
  action: "snapshot.delete",
  access: { caller: "key", primitive: "any", tools: ["primitive_snapshot"] },
  params: SnapshotParams,
  handle: (ctx, { params }) => deleteSnapshot(ctx, params.snapshot),
});
