import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { deleteKeys } from "@/lib/types/kv/delete";
import { DeletedMany, Keys } from "@/lib/types/kv/schemas";

export const POST = route({
  summary: "Delete many keys",
  action: "kv.delete",
  operation: "kv.mdelete",
  access: dataCall("kv", "kv_delete"),
  body: Keys,
  response: DeletedMany,
  handle: (ctx, { body }) => deleteKeys(ctx, body.keys),
});
