import { dataRead } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { stat } from "@/lib/types/fs/read";
import { FileInfo, OnePath } from "@/lib/types/fs/schemas";

export const POST = route({
  summary: "Describe a file or directory",
  action: "fs.stat",
  access: dataRead("fs", "fs_read"),
  body: OnePath,
  response: FileInfo,
  handle: (ctx, { body }) => stat(ctx, body.path),
});
