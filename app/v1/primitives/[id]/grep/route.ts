import { dataRead } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { grep } from "@/lib/types/fs/grep";
import { Grep, GrepPage } from "@/lib/types/fs/schemas";

export const POST = route({
  summary: "Search the lines of files",
  action: "fs.grep",
  access: dataRead("fs", "fs_read"),
  body: Grep,
  response: GrepPage,
  handle: (ctx, { body, request }) => grep(ctx, body, request.signal()),
});
