import { route } from "@/lib/api/route";
import { mergeFork } from "@/lib/primitives/time-travel/merge";
import { Merge, MergeResult } from "@/lib/primitives/time-travel/schemas";

export const POST = route({
  summary: "Merge a fork's changes into its source",
  action: "primitive.merge",
  access: {
    caller: "key",
    primitive: (type) => type.merge,
    tools: (type) => type.merge?.tools ?? [],
    isDataCall: true,
  },
  body: Merge,
  response: MergeResult,
  handle: (ctx, { body }) => mergeFork(ctx, body),
});
