import { route } from "@/lib/api/route";
import { forkPrimitive } from "@/lib/primitives/fork";
import { Fork, PrimitiveInfo } from "@/lib/primitives/schemas";

export const POST = route({
  summary: "Fork a primitive",
  action: "primitive.fork",
  access: { caller: "key", primitive: "any", tools: ["primitive_fork"], feature: "forks" },
  body: Fork,
  response: PrimitiveInfo,
  status: 201,
  idempotent: true,
  handle: (ctx, { body }) => forkPrimitive(ctx, body),
});
