import { route } from "@/lib/api/route";
import { deletePrimitive } from "@/lib/primitives/delete";
import { describePrimitive } from "@/lib/primitives/rows";
import { PrimitiveInfo, UpdatePrimitive } from "@/lib/primitives/schemas";
import { updatePrimitive } from "@/lib/primitives/update";

export const GET = route({
  summary: "Get a primitive",
  action: "primitive.get",
  access: { caller: "key", primitive: "any" },
  response: PrimitiveInfo,
  handle: async ({ primitive }) => describePrimitive(primitive),
});

export const PATCH = route({
  summary: "Rename a primitive",
  action: "primitive.rename",
  access: { caller: "account", primitive: "any" },
  body: UpdatePrimitive,
  response: PrimitiveInfo,
  handle: (ctx, { body }) => updatePrimitive(ctx, body),
});

export const DELETE = route({
  summary: "Delete a primitive with its data and snapshots",
  action: "primitive.delete",
  access: { caller: "account", primitive: "any" },
  handle: deletePrimitive,
});
