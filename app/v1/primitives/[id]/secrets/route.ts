import { dataRead } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { pageOf } from "@/lib/core/pages";
import { listSecrets } from "@/lib/types/vault/read";
import { ListSecrets, SecretInfo } from "@/lib/types/vault/schemas";

export const GET = route({
  summary: "List secrets, without their values",
  action: "vault.list",
  access: dataRead("vault", "vault_list"),
  query: ListSecrets,
  response: pageOf(SecretInfo),
  handle: (ctx, { query }) => listSecrets(ctx, query),
});
