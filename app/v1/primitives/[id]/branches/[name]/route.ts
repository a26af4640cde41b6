import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { deleteBranch } from "@/lib/types/db/branches";
import { BranchParams } from "@/lib/types/db/schemas";

export const DELETE = route({
  summary: "Delete a branch",
  action: "branch.delete",
  access: dataCall("db", "db_branch"),
  params: BranchParams,
  handle: (ctx, { params }) => deleteBranch(ctx, params.name),
});
