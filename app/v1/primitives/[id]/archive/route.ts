import { dataCall, dataRead } from "@/lib/api/access";
import { uploadOf } from "@/lib/api/content";
import { downloadReply } from "@/lib/api/reply";
import { route } from "@/lib/api/route";
import { packArchive } from "@/lib/types/fs/archive/pack";
import { unpackArchive } from "@/lib/types/fs/archive/unpack";
import { ArchiveQuery, Unpacked } from "@/lib/types/fs/schemas";

export const GET = route({
  summary: "Download a directory as a tar.gz",
  action: "fs.export",
  access: dataRead("fs", "fs_read"),
  query: ArchiveQuery,
  produces: "application/gzip",
  handle: async (ctx, { query }) =>
    downloadReply("application/gzip", await packArchive(ctx, query.dir)),
});

export const PUT = route({
  summary: "Unpack a tar or tar.gz into a directory",
  action: "fs.unpack",
  access: dataCall("fs", "fs_write"),
  query: ArchiveQuery,
  body: "bytes",
  response: Unpacked,
  handle: (ctx, { query, request }) => unpackArchive(ctx, query.dir, uploadOf(request)),
});
