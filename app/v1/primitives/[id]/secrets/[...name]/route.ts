import { dataCall, dataRead } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { deleteSecret } from "@/lib/types/vault/delete";
import { getSecret } from "@/lib/types/vault/read";
import {
  DeletedSecret,
  DeleteSecret,
  GetSecret,
  Secret,
  SecretInfo,
  SecretParams,
  SetSecret,
} from "@/lib/types/vault/schemas";
import { setSecret } from "@/lib/types/vault/write";

export const GET = route({
  summary: "Read a secret",
  action: "vault.read",
  access: dataRead("vault", "vault_read"),
  params: SecretParams,
  query: GetSecret,
  response: Secret,
  handle: (ctx, { params, query }) => getSecret(ctx, params.name, query.version),
});

export const PUT = route({
  summary: "Store a new version of a secret",
  action: "vault.set",
  access: dataCall("vault", "vault_write"),
  params: SecretParams,
  body: SetSecret,
  response: SecretInfo,
  handle: (ctx, { params, body }) => setSecret(ctx, params.name, body),
});

export const DELETE = route({
  summary: "Delete a secret with all its versions",
  action: "vault.delete",
  access: dataCall("vault", "vault_write"),
  params: SecretParams,
  query: DeleteSecret,
  response: DeletedSecret,
  handle: (ctx, { params, query }) => deleteSecret(ctx, params.name, query.if_version),
});
