import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { FileInfo, OnePath } from "@/lib/types/fs/schemas";
import { makeDirectory } from "@/lib/types/fs/write";

export const POST = route({
  summary: "Make a directory",
  action: "fs.mkdir",
  access: dataCall("fs", "fs_write"),
  body: OnePath,
  response: FileInfo,
  handle: (ctx, { body }) => makeDirectory(ctx, body.path),
});
