import { route } from "@/lib/api/route";
import { revokeGrant } from "@/lib/types/vault/grants";
import { GrantParams } from "@/lib/types/vault/schemas";

export const DELETE = route({
  summary: "Revoke a grant and its copies in forks",
  action: "grant.delete",
  access: { caller: "account", primitive: "vault" },
  params: GrantParams,
  handle: (ctx, { params }) => revokeGrant(ctx, params.grantId),
});
