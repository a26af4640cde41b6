import { route } from "@/lib/api/route";
import { readStats } from "@/lib/primitives/read";
import { PrimitiveStats } from "@/lib/primitives/schemas";

export const GET = route({
  summary: "Get a primitive's size and item count",
  action: "primitive.stats",
  access: {
    caller: "key",
    primitive: "any",
    tools: (type) => [type.readTool],
    readsSnapshots: true,
  },
  response: PrimitiveStats,
  handle: readStats,
});
