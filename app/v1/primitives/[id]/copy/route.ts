import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { FileInfo, Transfer } from "@/lib/types/fs/schemas";
import { transfer } from "@/lib/types/fs/transfer";

export const POST = route({
  summary: "Copy a file or directory",
  action: "fs.copy",
  access: dataCall("fs", "fs_write", "fs_read"),
  body: Transfer,
  response: FileInfo,
  handle: (ctx, { body }) => transfer(ctx, "copy", body),
});
