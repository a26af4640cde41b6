import { route } from "@/lib/api/route";
import { deleteCheckpoint } from "@/lib/primitives/time-travel/checkpoints";
import { CheckpointParams } from "@/lib/primitives/time-travel/schemas";

export const DELETE = route({
  summary: "Delete a checkpoint and its snapshots",
  action: "checkpoint.delete",
  access: { caller: "key", group: true, tools: ["primitive_snapshot"] },
  params: CheckpointParams,
  handle: (ctx, { params }) => deleteCheckpoint(ctx, params.name, params.checkpoint),
});
