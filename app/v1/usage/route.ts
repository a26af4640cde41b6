import { route } from "@/lib/api/route";
import { ReadUsage, UsageReport } from "@/lib/workspace/schemas";
import { readUsage } from "@/lib/workspace/usage";

export const GET = route({
  summary: "Read operations and errors per hour",
  action: "usage.get",
  access: { caller: "account" },
  query: ReadUsage,
  response: UsageReport,
  handle: (ctx, { query }) => readUsage(ctx, query),
});
