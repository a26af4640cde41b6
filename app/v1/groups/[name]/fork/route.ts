import { route } from "@/lib/api/route";
import { forkGroup } from "@/lib/primitives/time-travel/group-history";
import { ForkGroup } from "@/lib/primitives/time-travel/schemas";
import { GroupInfo, GroupParams } from "@/lib/workspace/schemas";

export const POST = route({
  summary: "Fork every primitive of a group into a new group",
  action: "group.fork",
  access: { caller: "account", feature: "forks" },
  params: GroupParams,
  body: ForkGroup,
  response: GroupInfo,
  status: 201,
  idempotent: true,
  handle: (ctx, { params, body }) => forkGroup(ctx, params.name, body),
});
