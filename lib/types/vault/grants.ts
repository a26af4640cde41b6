// Grants are outside the history, so that no restore brings back one that was revoked. They can be
// managed while the vault is paused, which is when an operator is most likely to revoke one.
import { ApiError, quote } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { Pace } from "@/lib/core/pace";
import { type Page, takePage } from "@/lib/core/pages";
import type { Draft } from "@/lib/primitives/draft";
import { loadPrimitive, type PrimitiveContext } from "@/lib/primitives/rows";
import { selectApiKey } from "@/lib/store/queries/api-keys";
import {
  deleteGrantWithCopies,
  insertGrant,
  selectGrant,
  selectGrantedSecrets,
  selectLiveGrants,
} from "@/lib/store/queries/vault";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { Reader } from "@/lib/store/store";
import { recordAudit } from "@/lib/workspace/audit";
import { isAccount, writeAs } from "@/lib/workspace/callers";
import type { CreateGrant, Grant, ListGrants } from "./schemas";

function describeGrant(row: Grant): Grant {
  const { id, api_key, api_key_name, secret, expires_at, created_at } = row;
  return { id, api_key, api_key_name, secret, expires_at, created_at };
}

function grantCovers(granted: string, name: string): boolean {
  const isPattern = granted === "*" || granted.endsWith("/*");
  return isPattern ? name.startsWith(granted.slice(0, -1)) : name === granted;
}

export async function requireGrant(tx: Reader, ctx: PrimitiveContext, name: string): Promise<void> {
  const { app, caller, primitive } = ctx;
  if (isAccount(caller)) return;
  const holder = { primitive: primitive.id, api_key: caller.id, now: app.now() };
  const granted = await tx.all(selectGrantedSecrets, holder);
  if (granted.some(({ secret }) => grantCovers(secret, name))) return;
  const message = `this key has no grant for the secret ${quote(name)}`;
  throw new ApiError("forbidden", message, { targets: [name] });
}

export function createGrant(ctx: PrimitiveContext, input: CreateGrant): Promise<Grant> {
  return writeAs(ctx, async (tx) => {
    const primitive = await loadPrimitive(tx, ctx.primitive.id);
    const holder = await tx.one(selectApiKey, { id: input.api_key });
    // What was sent is not quoted: it may be the key itself, in place of its id.
    if (!holder) throw new ApiError("not_found", "api_key: there is no API key with this id");
    if (holder.group_name !== primitive.group_name) {
      const problem = `must be a key that is scoped to the group "${primitive.group_name}"`;
      throw new ApiError("invalid_request", `api_key: ${problem}`);
    }
    const now = ctx.app.now();
    const grant = {
      id: newId(),
      api_key: holder.id,
      secret: input.secret,
      expires_at: input.expires_in ? now + input.expires_in : null,
      created_at: now,
    };
    await tx.run(insertGrant, { ...grant, primitive: primitive.id, copied_from: null });
    const targets = [grant.secret, grant.api_key, grant.id];
    await recordAudit(tx, ctx, { primitive, targets, status: 201 });
    return describeGrant({ ...grant, api_key_name: holder.name });
  });
}

export async function listGrants(
  { app, primitive }: PrimitiveContext,
  { limit, cursor = "" }: ListGrants,
): Promise<Page<Grant>> {
  const range = { primitive: primitive.id, now: app.now(), cursor, limit: limit + 1 };
  const rows = await app.store.read((tx) => tx.all(selectLiveGrants, range));
  return takePage(rows.map(describeGrant), { limit, cursorOf: ({ id }) => id });
}

/** Its copies in forks go too, or a key could keep its access by forking. */
export function revokeGrant(ctx: PrimitiveContext, id: string): Promise<void> {
  const { primitive } = ctx;
  return writeAs(ctx, async (tx) => {
    const grant = await tx.one(selectGrant, { primitive: primitive.id, id });
    if (!grant) throw new ApiError("not_found", `this vault has no grant with the id ${quote(id)}`);
    await tx.run(deleteGrantWithCopies, { id });
    const targets = [grant.secret, grant.api_key, id];
    await recordAudit(tx, ctx, { primitive, targets, status: 204 });
  });
}

export async function inheritGrants(fork: Draft, source: PrimitiveRow): Promise<void> {
  const { tx, now } = fork;
  const all = { primitive: source.id, now, cursor: "", limit: Number.MAX_SAFE_INTEGER };
  const pace = new Pace();
  for (const grant of await tx.all(selectLiveGrants, all)) {
    const copy = { id: newId(), primitive: fork.primitive.id, copied_from: grant.id };
    await tx.run(insertGrant, { ...grant, ...copy });
    await pace.breathe();
  }
}
