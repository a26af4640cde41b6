import { route } from "@/lib/api/route";
import { ApiKeyInfo } from "@/lib/workspace/schemas";

export const GET = route({
  summary: "Get the calling key",
  action: "api_key.get",
  access: { caller: "key" },
  response: ApiKeyInfo,
  handle: async ({ caller }) => caller,
});
