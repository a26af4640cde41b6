import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { appendToFile } from "@/lib/types/fs/append";
import { FileInfo, FileText } from "@/lib/types/fs/schemas";

export const POST = route({
  summary: "Add text to the end of a file",
  action: "fs.append",
  access: dataCall("fs", "fs_write"),
  body: FileText,
  response: FileInfo,
  handle: (ctx, { body }) => appendToFile(ctx, body),
});
