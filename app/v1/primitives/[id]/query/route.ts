import { dataCallWithAny } from "@/lib/api/access";
import { jsonReply } from "@/lib/api/reply";
import { route } from "@/lib/api/route";
import { query } from "@/lib/types/db/query";
import { SqlQuery, SqlResult } from "@/lib/types/db/schemas";

export const POST = route({
  summary: "Run one SQL statement",
  action: "db.query",
  access: { ...dataCallWithAny("db", "db_query", "db_execute"), readsSnapshots: true },
  body: SqlQuery,
  response: SqlResult,
  idempotent: true,
  handle: async (ctx, { body }) => jsonReply(200, await query(ctx, body)),
});
