import { dataCall, dataCallWithAny } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { pageOf } from "@/lib/core/pages";
import { createBranch, listBranches } from "@/lib/types/db/branches";
import { BranchInfo, CreateBranch, ListBranches } from "@/lib/types/db/schemas";

export const GET = route({
  summary: "List a database's branches",
  action: "branch.list",
  access: dataCallWithAny("db", "db_branch", "db_query"),
  query: ListBranches,
  response: pageOf(BranchInfo),
  handle: (ctx, { query }) => listBranches(ctx, query),
});

export const POST = route({
  summary: "Create a branch",
  action: "branch.create",
  access: dataCall("db", "db_branch"),
  body: CreateBranch,
  response: BranchInfo,
  status: 201,
  handle: (ctx, { body }) => createBranch(ctx, body),
});
