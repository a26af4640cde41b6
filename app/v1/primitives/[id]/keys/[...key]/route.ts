import { dataCall, dataRead } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { deleteKey } from "@/lib/types/kv/delete";
import { getKey } from "@/lib/types/kv/read";
import { DeletedOne, DeleteKey, KeyParams, KvEntry, SetKey } from "@/lib/types/kv/schemas";
import { setKey } from "@/lib/types/kv/write";

export const GET = route({
  summary: "Get a key",
  action: "kv.get",
  access: dataRead("kv", "kv_get"),
  params: KeyParams,
  response: KvEntry,
  handle: (ctx, { params }) => getKey(ctx, params.key),
});

export const PUT = route({
  summary: "Set a key",
  action: "kv.set",
  access: dataCall("kv", "kv_set"),
  params: KeyParams,
  body: SetKey,
  response: KvEntry,
  handle: (ctx, { params, body }) => setKey(ctx, params.key, body),
});

export const DELETE = route({
  summary: "Delete a key",
  action: "kv.delete",
  access: dataCall("kv", "kv_delete"),
  params: KeyParams,
  query: DeleteKey,
  response: DeletedOne,
  handle: (ctx, { params, query }) => deleteKey(ctx, params.key, query.if_version),
});
