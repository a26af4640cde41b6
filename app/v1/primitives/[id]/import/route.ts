import { uploadOf } from "@/lib/api/content";
import { route } from "@/lib/api/route";
import { importPrimitive } from "@/lib/primitives/import";
import { PrimitiveStats } from "@/lib/primitives/schemas";

export const POST = route({
  summary: "Fill an empty primitive from a SQLite file",
  action: "primitive.import",
  access: {
    caller: "key",
    primitive: (type) => type.import,
    tools: (type) => (type.import ? [type.import.tool] : []),
    isDataCall: true,
  },
  body: "bytes",
  response: PrimitiveStats,
  handle: (ctx, { request }) => importPrimitive(ctx, uploadOf(request)),
});
