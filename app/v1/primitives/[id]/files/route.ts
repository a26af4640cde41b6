import { dataRead } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { listFiles } from "@/lib/types/fs/read";
import { FilePage, ListFiles } from "@/lib/types/fs/schemas";

export const GET = route({
  summary: "List a directory",
  action: "fs.list",
  access: dataRead("fs", "fs_read"),
  query: ListFiles,
  response: FilePage,
  handle: (ctx, { query }) => listFiles(ctx, query),
});
