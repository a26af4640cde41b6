import { dataCall, dataRead } from "@/lib/api/access";
import {
  contentReply,
  contentUploadOf,
  DOWNLOAD_HEADERS,
  WRITE_CONDITIONS,
} from "@/lib/api/content";
import { route } from "@/lib/api/route";
import { deletePath } from "@/lib/types/fs/delete";
import { getFile } from "@/lib/types/fs/read";
import {
  DeletedFiles,
  DeleteFile,
  FileInfo,
  GetFile,
  PathParams,
  PutFile,
} from "@/lib/types/fs/schemas";
import { writeFile } from "@/lib/types/fs/write";

export const GET = route({
  summary: "Read a file",
  action: "fs.read",
  access: dataRead("fs", "fs_read"),
  params: PathParams,
  query: GetFile,
  headers: DOWNLOAD_HEADERS,
  produces: "*/*",
  handle: (ctx, { params, query, request }) =>
    getFile(ctx, params.path, query.lines, (download) => contentReply(request, download)),
});

export const PUT = route({
  summary: "Write a file",
  action: "fs.write",
  access: dataCall("fs", "fs_write"),
  params: PathParams,
  query: PutFile,
  body: "bytes",
  response: FileInfo,
  headers: WRITE_CONDITIONS,
  handle: (ctx, { params, query, request }) =>
    writeFile(ctx, params.path, contentUploadOf(request), {
      ...query,
      conditions: request.headers,
    }),
});

export const DELETE = route({
  summary: "Delete a file or directory",
  action: "fs.delete",
  access: dataCall("fs", "fs_delete"),
  params: PathParams,
  query: DeleteFile,
  response: DeletedFiles,
  headers: WRITE_CONDITIONS,
  handle: (ctx, { params, query, request }) =>
    deletePath(ctx, params.path, { ...query, conditions: request.headers }),
});
