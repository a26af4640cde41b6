// A signed URL acts as the API key that signed it, for one action on one path.
import { createHmac, timingSafeEqual } from "node:crypto";
import type { App } from "./app";

export interface CallName {
  /** The route's action, which stands for its method and the shape of its path. */
  action: string;
  params: Record<string, string>;
}

export interface SignedCall extends CallName {
  /** The id of the API key. */
  signer: string;
  expiresAt: number;
  maxBytes?: number;
}

const SIGNED_QUERY = /^signer=(\w+)&expires=(\d+)(?:&max_bytes=(\d+))?&signature=[\da-f]+$/;

export function signedQuery(app: App, call: SignedCall): string {
  const { action, params, signer, expiresAt, maxBytes } = call;
  const limit = maxBytes === undefined ? "" : `&max_bytes=${maxBytes}`;
  const terms = `signer=${signer}&expires=${expiresAt}${limit}`;
  const signature = createHmac("sha256", app.masterKey)
    .update(JSON.stringify(["signed URL", action, Object.entries(params).sort(), terms]))
    .digest("hex");
  return `${terms}&signature=${signature}`;
}

/** Gives nothing unless the query is, to the letter, one signed for this call. It may have expired. */
export function readSignedQuery(app: App, name: CallName, query: string): SignedCall | undefined {
  const [, signer, expires, limit] = SIGNED_QUERY.exec(query) ?? [];
  if (!signer) return undefined;
  const maxBytes = limit === undefined ? undefined : Number(limit);
  const call = { ...name, signer, expiresAt: Number(expires), maxBytes };
  const [given, expected] = [Buffer.from(query), Buffer.from(signedQuery(app, call))];
  return given.length === expected.length && timingSafeEqual(given, expected) ? call : undefined;
}
