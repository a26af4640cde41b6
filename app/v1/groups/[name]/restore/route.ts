import { route } from "@/lib/api/route";
import { restoreGroup } from "@/lib/primitives/time-travel/group-history";
import { CheckpointInfo, RestoreGroup } from "@/lib/primitives/time-travel/schemas";
import { GroupParams } from "@/lib/workspace/schemas";

export const POST = route({
  summary: "Take a whole group back to a checkpoint",
  action: "group.restore",
  access: { caller: "key", group: true, tools: ["primitive_snapshot"], feature: "snapshots" },
  params: GroupParams,
  body: RestoreGroup,
  response: CheckpointInfo,
  idempotent: true,
  handle: (ctx, { params, body }) => restoreGroup(ctx, params.name, body.checkpoint),
});
