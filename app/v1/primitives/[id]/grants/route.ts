import { route } from "@/lib/api/route";
import { pageOf } from "@/lib/core/pages";
import { createGrant, listGrants } from "@/lib/types/vault/grants";
import { CreateGrant, Grant, ListGrants } from "@/lib/types/vault/schemas";

export const GET = route({
  summary: "List a vault's live grants",
  action: "grant.list",
  access: { caller: "account", primitive: "vault" },
  query: ListGrants,
  response: pageOf(Grant),
  handle: (ctx, { query }) => listGrants(ctx, query),
});

export const POST = route({
  summary: "Let a scoped key read secrets",
  action: "grant.create",
  access: { caller: "account", primitive: "vault" },
  body: CreateGrant,
  response: Grant,
  status: 201,
  handle: (ctx, { body }) => createGrant(ctx, body),
});
