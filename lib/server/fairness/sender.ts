import type { IncomingHttpHeaders } from "node:http";
import { sessionSecret } from "@/lib/api/credentials";
import type { Incoming } from "@/lib/api/definition";

const SCHEME = /^Bearer +/i;
const SIGNER = /(?:^|&)(signer=[^&]*)/;

/**
 * Whose share a request draws on, told before any work is done for it. It goes by the secret, so
 * nobody can use up a key's. The URLs that a key has signed have a share apart from its own.
 */
export function senderOf(headers: IncomingHttpHeaders, query: string): string {
  const signer = query && SIGNER.exec(query)?.[1];
  if (signer) return signer;
  if (headers.authorization) return headers.authorization.replace(SCHEME, "");
  return sessionSecret({ headers } as Incoming) ?? "";
}
