import { ApiError } from "@/lib/core/errors";
import { SESSION_LIFETIME_MS, SIGN_IN_LINK_LIFETIME_MS } from "@/lib/core/limits";
import {
  deleteExpiredSessions,
  deleteSession,
  insertSession,
  selectSession,
} from "@/lib/store/queries/api-keys";
import type { Reader } from "@/lib/store/store";
import type { App } from "./app";
import { recordAudit } from "./audit";
import { type Caller, callerOfId, callerOfSecret, hashSecret, newSecret } from "./callers";
import type { SignIn } from "./schemas";

/** A link is kept as a session that no cookie can name, so that any server can redeem it. */
function linkHash(token: string): string {
  return `link ${hashSecret(token)}`;
}

/** A token that signs in as the given key, once. */
export async function createSignInToken(app: App, keyId: string): Promise<string> {
  const token = newSecret();
  const expires_at = app.now() + SIGN_IN_LINK_LIFETIME_MS;
  await app.store.write((tx) =>
    tx.run(insertSession, { hash: linkHash(token), api_key: keyId, expires_at }),
  );
  return token;
}

async function callerOfSignIn(tx: Reader, { key, token }: SignIn, now: number): Promise<Caller> {
  if (key) return callerOfSecret(tx, key, now);
  const link = await tx.one(selectSession, { hash: linkHash(token as string) });
  if (link && link.expires_at > now) return callerOfId(tx, link.api_key, now);
  throw new ApiError("unauthorized", "the sign-in link has expired or was used already");
}

export async function signIn(app: App, input: SignIn): Promise<{ caller: Caller; secret: string }> {
  const now = app.now();
  // First in a read, so that wrong guesses take no turn from the writes.
  await app.store.read((tx) => callerOfSignIn(tx, input, now));
  const secret = newSecret();
  return app.store.write(async (tx) => {
    const caller = await callerOfSignIn(tx, input, now);
    const expires_at = now + SESSION_LIFETIME_MS;
    if (!input.key) await tx.run(deleteSession, { hash: linkHash(input.token as string) });
    await tx.run(deleteExpiredSessions, { now });
    await tx.run(insertSession, { hash: hashSecret(secret), api_key: caller.id, expires_at });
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
