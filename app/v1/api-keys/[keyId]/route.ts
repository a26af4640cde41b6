import { route } from "@/lib/api/route";
import { revokeApiKey, updateApiKey } from "@/lib/workspace/api-keys";
import { ApiKeyInfo, ApiKeyParams, UpdateApiKey } from "@/lib/workspace/schemas";

export const PATCH = route({
  summary: "Disable an API key or change its tools",
  action: "api_key.update",
  access: { caller: "account" },
  params: ApiKeyParams,
  body: UpdateApiKey,
  response: ApiKeyInfo,
  handle: (ctx, { params, body }) => updateApiKey(ctx, params.keyId, body),
});

export const DELETE = route({
  summary: "Revoke an API key",
  action: "api_key.delete",
  access: { caller: "account" },
  params: ApiKeyParams,
  handle: (ctx, { params }) => revokeApiKey(ctx, params.keyId),
});
