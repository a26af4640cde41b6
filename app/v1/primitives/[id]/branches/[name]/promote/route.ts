import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { promoteBranch } from "@/lib/types/db/branches";
import { BranchInfo, BranchParams } from "@/lib/types/db/schemas";

export const POST = route({
  summary: "Make main a copy of a branch",
  action: "branch.promote",
  access: dataCall("db", "db_branch", "db_execute"),
  params: BranchParams,
  response: BranchInfo,
  handle: (ctx, { params }) => promoteBranch(ctx, params.name),
});
