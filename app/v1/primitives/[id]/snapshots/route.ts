import { route } from "@/lib/api/route";
import { pageOf } from "@/lib/core/pages";
import { CreateSnapshot, ListSnapshots, SnapshotInfo } from "@/lib/primitives/schemas";
import { createSnapshot, listSnapshots } from "@/lib/primitives/snapshots";

export const GET = route({
  summary: "List snapshots, newest first",
  action: "snapshot.list",
  access: { caller: "key", primitive: "any" },
  query: ListSnapshots,
  response: pageOf(SnapshotInfo),
  handle: (ctx, { query }) => listSnapshots(ctx, query),
});

export const POST = route({
  summary: "Take a snapshot",
  action: "snapshot.create",
  access: { caller: "key", primitive: "any", tools: ["primitive_snapshot"], feature: "snapshots" },
  body: CreateSnapshot,
  response: SnapshotInfo,
  status: 201,
  idempotent: true,
  handle: (ctx, { body }) => createSnapshot(ctx, body),
});
