import { z } from "zod";
import { publishedDocument } from "@/lib/api/openapi/published";
import { route } from "@/lib/api/route";

export const GET = route({
  summary: "Get this API's OpenAPI document",
  action: "openapi.get",
  access: { caller: "anyone" },
  response: z.looseObject({ openapi: z.string() }),
  handle: async ({ app }) => ({ ...publishedDocument(app) }),
});
