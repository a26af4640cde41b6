import { route } from "@/lib/api/route";
import { pageOf } from "@/lib/core/pages";
import { createGroup, listGroups } from "@/lib/workspace/groups";
import { CreateGroup, GroupInfo, ListGroups } from "@/lib/workspace/schemas";

export const GET = route({
  summary: "List groups",
  action: "group.list",
  access: { caller: "key" },
  query: ListGroups,
  response: pageOf(GroupInfo),
  handle: (ctx, { query }) => listGroups(ctx, query),
});

export const POST = route({
  summary: "Create a group",
  action: "group.create",
  access: { caller: "account" },
  body: CreateGroup,
  response: GroupInfo,
  status: 201,
  handle: (ctx, { body }) => createGroup(ctx, body),
});
