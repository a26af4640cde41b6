import { route } from "@/lib/api/route";
import { UpdateWorkspace, WorkspaceInfo } from "@/lib/workspace/schemas";
import { getWorkspace, updateWorkspace } from "@/lib/workspace/settings";

export const GET = route({
  summary: "Get the workspace's plan and size",
  action: "workspace.get",
  access: { caller: "account" },
  response: WorkspaceInfo,
  handle: getWorkspace,
});

export const PATCH = route({
  summary: "Change the workspace's plan and limits",
  action: "workspace.update",
  access: { caller: "account" },
  body: UpdateWorkspace,
  response: WorkspaceInfo,
  handle: (ctx, { body }) => updateWorkspace(ctx, body),
});
