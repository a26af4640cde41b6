import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { Expire, KvEntry } from "@/lib/types/kv/schemas";
import { expireKey } from "@/lib/types/kv/write";

export const POST = route({
  summary: "Change a key's expiry",
  action: "kv.expire",
  access: dataCall("kv", "kv_set"),
  body: Expire,
  response: KvEntry,
  handle: (ctx, { body }) => expireKey(ctx, body),
});
