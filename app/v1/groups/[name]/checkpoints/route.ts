import { route } from "@/lib/api/route";
import { pageOf } from "@/lib/core/pages";
import { createCheckpoint, listCheckpoints } from "@/lib/primitives/time-travel/checkpoints";
import {
  CheckpointInfo,
  CreateCheckpoint,
  ListCheckpoints,
} from "@/lib/primitives/time-travel/schemas";
import { GroupParams } from "@/lib/workspace/schemas";

export const GET = route({
  summary: "List a group's checkpoints, newest first",
  action: "checkpoint.list",
  access: { caller: "key", group: true, tools: ["primitive_snapshot"] },
  params: GroupParams,
  query: ListCheckpoints,
  response: pageOf(CheckpointInfo),
  handle: (ctx, { params, query }) => listCheckpoints(ctx, params.name, query),
});

export const POST = route({
  summary: "Snapshot every primitive of a group at one instant",
  action: "checkpoint.create",
  access: { caller: "key", group: true, tools: ["primitive_snapshot"], feature: "snapshots" },
  params: GroupParams,
  body: CreateCheckpoint,
  response: CheckpointInfo,
  status: 201,
  idempotent: true,
  handle: (ctx, { params, body }) => createCheckpoint(ctx, params.name, body),
});
