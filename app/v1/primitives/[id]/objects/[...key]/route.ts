import { z } from "zod";
import { dataCall, dataRead } from "@/lib/api/access";
import {
  contentReply,
  contentUploadOf,
  DOWNLOAD_HEADERS,
  WRITE_CONDITIONS,
} from "@/lib/api/content";
import { route } from "@/lib/api/route";
import { preflightReply } from "@/lib/api/signed-urls";
import { deleteObject } from "@/lib/types/storage/delete";
import { getObject } from "@/lib/types/storage/read";
import { DeletedObject, ObjectInfo, ObjectParams } from "@/lib/types/storage/schemas";
import { SIGNABLE } from "@/lib/types/storage/sign";
import { putObject } from "@/lib/types/storage/write";

export const GET = route({
  summary: "Download an object",
  action: SIGNABLE.GET.action,
  access: { ...dataRead("storage", SIGNABLE.GET.tool), takesSignedUrl: true },
  params: ObjectParams,
  headers: DOWNLOAD_HEADERS,
  produces: "*/*",
  handle: (ctx, { params, request }) =>
    getObject(ctx, params.key, (download) => contentReply(request, download)),
});

export const PUT = route({
  summary: "Upload an object",
  action: SIGNABLE.PUT.action,
  access: { ...dataCall("storage", SIGNABLE.PUT.tool), takesSignedUrl: true },
  params: ObjectParams,
  body: "bytes",
  response: ObjectInfo,
  headers: { ...WRITE_CONDITIONS, "X-Meta-Name": "Metadata, under any name after `X-Meta-`." },
  handle: (ctx, { params, request }) =>
    putObject(ctx, params.key, contentUploadOf(request), request.headers),
});

export const DELETE = route({
  summary: "Delete an object",
  action: "storage.delete",
  access: dataCall("storage", "storage_delete"),
  params: ObjectParams,
  response: DeletedObject,
  headers: WRITE_CONDITIONS,
  handle: (ctx, { params, request }) => deleteObject(ctx, params.key, request.headers),
});

export const OPTIONS = route({
  summary: "Let a browser use a signed URL from another origin",
  action: "storage.preflight",
  access: { caller: "anyone" },
  query: z.looseObject({}),
  handle: async (_ctx, { request }) => preflightReply(request),
});
