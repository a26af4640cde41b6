import { route } from "@/lib/api/route";
import { pageOf } from "@/lib/core/pages";
import { createPrimitive } from "@/lib/primitives/create";
import { listPrimitives } from "@/lib/primitives/read";
import { CreatePrimitive, ListPrimitives, PrimitiveInfo } from "@/lib/primitives/schemas";

export const GET = route({
  summary: "List primitives",
  action: "primitive.list",
  access: { caller: "key" },
  query: ListPrimitives,
  response: pageOf(PrimitiveInfo),
  handle: (ctx, { query }) => listPrimitives(ctx, query),
});

export const POST = route({
  summary: "Create a primitive",
  action: "primitive.create",
  access: { caller: "key", tools: ["primitive_create"] },
  body: CreatePrimitive,
  response: PrimitiveInfo,
  status: 201,
  idempotent: true,
  handle: (ctx, { body }) => createPrimitive(ctx, body),
});
