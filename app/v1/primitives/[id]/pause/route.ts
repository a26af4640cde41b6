import { route } from "@/lib/api/route";
import { PrimitiveInfo } from "@/lib/primitives/schemas";
import { setPaused } from "@/lib/primitives/update";

export const POST = route({
  summary: "Pause a primitive",
  action: "primitive.pause",
  access: { caller: "account", primitive: "any" },
  response: PrimitiveInfo,
  handle: (ctx) => setPaused(ctx, true),
});
