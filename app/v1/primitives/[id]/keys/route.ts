import { dataCall, dataRead } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { deleteByPrefix } from "@/lib/types/kv/delete";
import { listKeys } from "@/lib/types/kv/read";
import { DeletedMany, DeletePrefix, KvPage, ListKeys } from "@/lib/types/kv/schemas";

export const GET = route({
  summary: "List keys in byte order",
  action: "kv.list",
  access: dataRead("kv", "kv_list"),
  query: ListKeys,
  response: KvPage,
  handle: (ctx, { query }) => listKeys(ctx, query),
});

export const DELETE = route({
  summary: "Delete every key with a prefix",
  action: "kv.delete",
  operation: "kv.delete_prefix",
  access: dataCall("kv", "kv_delete"),
  query: DeletePrefix,
  response: DeletedMany,
  handle: (ctx, { query }) => deleteByPrefix(ctx, query.prefix),
});
