import { downloadReply } from "@/lib/api/reply";
import { route } from "@/lib/api/route";
import { exportPrimitive } from "@/lib/primitives/export";

export const GET = route({
  summary: "Download a primitive as a SQLite file",
  action: "primitive.export",
  access: {
    caller: "key",
    primitive: (type) => type.export,
    tools: (type) => [type.readTool],
    isDataCall: true,
    readsSnapshots: true,
  },
  produces: "application/vnd.sqlite3",
  handle: async (ctx, { request }) =>
    downloadReply("application/vnd.sqlite3", await exportPrimitive(ctx, request.signal())),
});
