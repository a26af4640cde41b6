import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { editFile } from "@/lib/types/fs/edit";
import { EditFile, FileInfo } from "@/lib/types/fs/schemas";

export const POST = route({
  summary: "Replace text in a file",
  action: "fs.edit",
  access: dataCall("fs", "fs_write", "fs_read"),
  body: EditFile,
  response: FileInfo,
  handle: (ctx, { body, request }) => editFile(ctx, body, request.signal()),
});
