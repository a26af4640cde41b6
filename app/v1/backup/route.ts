import { downloadReply } from "@/lib/api/reply";
import { route } from "@/lib/api/route";
import { backUp } from "@/lib/backup/backup";

export const GET = route({
  summary: "Download a backup of the whole workspace",
  action: "workspace.backup",
  access: { caller: "account" },
  produces: "application/x-tar",
  handle: async (ctx) => downloadReply("application/x-tar", await backUp(ctx)),
});
