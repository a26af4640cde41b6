import { ApiError } from "@/lib/core/errors";
import { SESSION_LIFETIME_MS, SIGN_IN_LINK_LIFETIME_MS } from "@/lib/core/limits";
import {
  deleteExpiredSessions,
  deleteSession,
  insertSession,
  selectSession,
} from "@/lib/store/queries/api-keys";
import type { Reader } from "@/lib/store/store";
import { type App, defineService } from "./app";
import { recordAudit } from "./audit";
import { type Caller, callerOfId, callerOfSecret, hashSecret, newSecret } from "./callers";
import type { SignIn } from "./schemas";

/** By the hash of their token. They are in memory, so a restart ends them. */
const signInLinks = defineService(
  "sign-in links",
  () => new Map<string, { keyId: string; expiresAt: number }>(),
);

/** A token that signs in as the given key, once. */
export function createSignInToken(app: App, keyId: string): string {
  const token = newSecret();
  const expiresAt = app.now() + SIGN_IN_LINK_LIFETIME_MS;
  signInLinks(app).set(hashSecret(token), { keyId, expiresAt });
  return token;
}

function redeemToken(app: App, token: string): string {
  const link = signInLinks(app).get(hashSecret(token));
  signInLinks(app).delete(hashSecret(token));
  if (link && link.expiresAt > app.now()) return link.keyId;
  throw new ApiError("unauthorized", "the sign-in link has expired or was used already");
}

export async function signIn(app: App, input: SignIn): Promise<{ caller: Caller; secret: string }> {
  const now = app.now();
  const id = input.key
    ? (await app.store.read((tx) => callerOfSecret(tx, input.key as string, now))).id
    : redeemToken(app, input.token as string);
  const secret = newSecret();
  return app.store.write(async (tx) => {
    const caller = await callerOfId(tx, id, now);
    const expires_at = now + SESSION_LIFETIME_MS;
    await tx.run(deleteExpiredSessions, { now });
    await tx.run(insertSession, { hash: hashSecret(secret), api_key: id, expires_at });
    await recordAudit(tx, { app, caller, action: "session.create" }, { group: caller.group });
    return { caller, secret };
  });
}

export async function signOut(app: App, secret: string): Promise<void> {
  const hash = hashSecret(secret);
  if (!(await app.store.read((tx) => tx.one(selectSession, { hash })))) return;
  await app.store.write((tx) => tx.run(deleteSession, { hash }));
}

export async function callerOfSession(tx: Reader, secret: string, now: number): Promise<Caller> {
  const session = await tx.one(selectSession, { hash: hashSecret(secret) });
  if (!session || session.expires_at <= now) {
    throw new ApiError("unauthorized", "the session has ended; sign in again");
  }
  return callerOfId(tx, session.api_key, now);
}
