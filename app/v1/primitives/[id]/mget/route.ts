import { z } from "zod";
import { dataRead } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { getKeys } from "@/lib/types/kv/read";
import { Keys, KvEntry } from "@/lib/types/kv/schemas";

export const POST = route({
  summary: "Get many keys",
  action: "kv.get",
  operation: "kv.mget",
  access: dataRead("kv", "kv_get"),
  body: Keys,
  response: z.object({ data: z.array(KvEntry.nullable()) }),
  handle: (ctx, { body }) => getKeys(ctx, body.keys),
});
