import { dataCall } from "@/lib/api/access";
import { jsonReply } from "@/lib/api/reply";
import { route } from "@/lib/api/route";
import { exec } from "@/lib/types/db/query";
import { SqlChanges, SqlScript } from "@/lib/types/db/schemas";

export const POST = route({
  summary: "Run a SQL script as one transaction",
  action: "db.exec",
  access: dataCall("db", "db_execute"),
  body: SqlScript,
  response: SqlChanges,
  handle: async (ctx, { body }) => jsonReply(200, await exec(ctx, body)),
});
