import { dataRead } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { pageOf } from "@/lib/core/pages";
import { listVersions } from "@/lib/types/vault/read";
import { SecretInfo, SecretParams } from "@/lib/types/vault/schemas";

export const GET = route({
  summary: "List a secret's versions, newest first",
  action: "vault.list",
  operation: "vault.versions",
  access: dataRead("vault", "vault_list"),
  params: SecretParams,
  response: pageOf(SecretInfo),
  handle: (ctx, { params }) => listVersions(ctx, params.name),
});
