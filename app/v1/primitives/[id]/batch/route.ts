import { dataCallWithAny } from "@/lib/api/access";
import { jsonReply } from "@/lib/api/reply";
import { route } from "@/lib/api/route";
import { batch } from "@/lib/types/db/query";
import { SqlBatch, SqlResults } from "@/lib/types/db/schemas";

export const POST = route({
  summary: "Run SQL statements as one transaction",
  action: "db.batch",
  access: { ...dataCallWithAny("db", "db_query", "db_execute"), readsSnapshots: true },
  body: SqlBatch,
  response: SqlResults,
  idempotent: true,
  handle: async (ctx, { body }) => jsonReply(200, await batch(ctx, body)),
});
