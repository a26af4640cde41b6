import { dataRead } from "@/lib/api/access";
import { jsonReply } from "@/lib/api/reply";
import { route } from "@/lib/api/route";
import { pageOf } from "@/lib/core/pages";
import { listTables } from "@/lib/types/db/query";
import { ListTables, TableInfo } from "@/lib/types/db/schemas";

export const GET = route({
  summary: "List a database's tables and views",
  action: "db.tables",
  access: dataRead("db", "db_query"),
  query: ListTables,
  response: pageOf(TableInfo),
  handle: async (ctx, { query }) => jsonReply(200, await listTables(ctx, query.branch)),
});
