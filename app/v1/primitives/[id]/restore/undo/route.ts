import { z } from "zod";
import { route } from "@/lib/api/route";
import { PrimitiveInfo } from "@/lib/primitives/schemas";
import { UndoPoint } from "@/lib/primitives/time-travel/schemas";
import { readUndoPoint, undo, undoTools } from "@/lib/primitives/time-travel/undo";

export const GET = route({
  summary: "Tell what an undo would reverse",
  action: "primitive.undo",
  operation: "primitive.undo_point",
  access: { caller: "key", primitive: "any" },
  response: z.object({ data: UndoPoint.nullable() }),
  handle: async (ctx) => ({ data: await readUndoPoint(ctx) }),
});

export const POST = route({
  summary: "Undo the last restore, promote or merge",
  action: "primitive.undo",
  access: { caller: "key", primitive: "any", anyTool: undoTools },
  response: PrimitiveInfo,
  idempotent: true,
  handle: undo,
});
