import { route } from "@/lib/api/route";
import { deleteGroup } from "@/lib/primitives/delete";
import { getGroup, updateGroup } from "@/lib/workspace/groups";
import { DeleteGroup, GroupInfo, GroupParams, UpdateGroup } from "@/lib/workspace/schemas";

export const GET = route({
  summary: "Get a group",
  action: "group.get",
  access: { caller: "key", group: true },
  params: GroupParams,
  response: GroupInfo,
  handle: (ctx, { params }) => getGroup(ctx, params.name),
});

export const PATCH = route({
  summary: "Rename a group or change its settings",
  action: "group.update",
  access: { caller: "account" },
  params: GroupParams,
  body: UpdateGroup,
  response: GroupInfo,
  handle: (ctx, { params, body }) => updateGroup(ctx, params.name, body),
});

export const DELETE = route({
  summary: "Delete a group and its API keys",
  action: "group.delete",
  access: { caller: "account" },
  params: GroupParams,
  query: DeleteGroup,
  handle: (ctx, { params, query }) => deleteGroup(ctx, params.name, query.force),
});
