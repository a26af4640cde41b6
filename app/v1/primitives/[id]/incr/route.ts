import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { incrementKey } from "@/lib/types/kv/increment";
import { Increment, KvEntry } from "@/lib/types/kv/schemas";

export const POST = route({
  summary: "Add to a 64-bit counter",
  action: "kv.incr",
  access: dataCall("kv", "kv_set"),
  body: Increment,
  response: KvEntry,
  handle: (ctx, { body }) => incrementKey(ctx, body),
});
