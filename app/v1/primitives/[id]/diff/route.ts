import { jsonReply } from "@/lib/api/reply";
import { route } from "@/lib/api/route";
import { pageOf } from "@/lib/core/pages";
import { readDiff } from "@/lib/primitives/time-travel/diff";
import { Difference, ReadDiff } from "@/lib/primitives/time-travel/schemas";
import { TableDifference } from "@/lib/types/db/schemas";

export const GET = route({
  summary: "Compare two states of a primitive",
  action: "primitive.diff",
  access: {
    caller: "key",
    primitive: "any",
    tools: (type) => type.listTools,
    isDataCall: true,
    inspectsPaused: true,
  },
  query: ReadDiff,
  response: pageOf(TableDifference.or(Difference)),
  handle: async (ctx, { query }) => jsonReply(200, await readDiff(ctx, query)),
});
