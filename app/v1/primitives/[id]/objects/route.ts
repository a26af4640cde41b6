import { dataRead } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { listObjects } from "@/lib/types/storage/read";
import { ListObjects, ObjectPage } from "@/lib/types/storage/schemas";

export const GET = route({
  summary: "List objects",
  action: "storage.list",
  access: dataRead("storage", "storage_read"),
  query: ListObjects,
  response: ObjectPage,
  handle: (ctx, { query }) => listObjects(ctx, query),
});
