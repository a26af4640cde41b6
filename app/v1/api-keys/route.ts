import { route } from "@/lib/api/route";
import { pageOf } from "@/lib/core/pages";
import { createApiKey, listApiKeys } from "@/lib/workspace/api-keys";
import { ApiKeyInfo, CreateApiKey, ListApiKeys, NewApiKey } from "@/lib/workspace/schemas";

export const GET = route({
  summary: "List API keys",
  action: "api_key.list",
  access: { caller: "account" },
  query: ListApiKeys,
  response: pageOf(ApiKeyInfo),
  handle: (ctx, { query }) => listApiKeys(ctx, query),
});

export const POST = route({
  summary: "Create an API key",
  action: "api_key.create",
  access: { caller: "account" },
  body: CreateApiKey,
  response: NewApiKey,
  status: 201,
  handle: (ctx, { body }) => createApiKey(ctx, body),
});
