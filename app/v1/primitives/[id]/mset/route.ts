import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { KvEntries, SetKeys } from "@/lib/types/kv/schemas";
import { setKeys } from "@/lib/types/kv/write";

export const POST = route({
  summary: "Set many keys",
  action: "kv.set",
  operation: "kv.mset",
  access: dataCall("kv", "kv_set"),
  body: SetKeys,
  response: KvEntries,
  handle: (ctx, { body }) => setKeys(ctx, body),
});
