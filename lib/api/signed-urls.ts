// The second way to authenticate: by a URL's query, with no key.
import { ApiError } from "@/lib/core/errors";
import type { App } from "@/lib/workspace/app";
import { readSignedQuery, type SignedCall } from "@/lib/workspace/signatures";
import type { Incoming, RouteDefinition } from "./definition";
import { type Headers, Reply } from "./reply";
import { decodeParams } from "./url-input";

/** No credentials are involved, so any page may use such a URL and read the answer. */
export const ANY_ORIGIN: Headers = {
  "access-control-allow-origin": "*",
  "access-control-expose-headers": "*",
  "cross-origin-resource-policy": "cross-origin",
};

export function looksSigned({ query }: Incoming): boolean {
  return query !== "" && /(?:^|&)(?:signer|signature)=/.test(query);
}

function refusal(reason: string): ApiError {
  return new ApiError("forbidden", `the signed URL is not valid: ${reason}`);
}

/** Checks the signature. The route then sees no query, and only the limit that was signed. */
export function admitSignedUrl(
  app: App,
  { access, action }: RouteDefinition,
  request: Incoming,
): SignedCall {
  const name = { action, params: decodeParams(request.params) };
  const call = access.takesSignedUrl && readSignedQuery(app, name, request.query);
  if (!call) throw refusal("it was signed for another method or path, or has been changed");
  request.query = "";
  request.maxBodyBytes = call.maxBytes;
  return call;
}

export function requireUnexpired({ expiresAt }: SignedCall, now: number): void {
  if (expiresAt <= now) throw refusal("it has expired");
}

/** Its holder has no key to put right, so the death of the signer's key is a 403. */
export function asSignedUrlError(error: unknown): unknown {
  const isOfKey = error instanceof ApiError && error.code === "unauthorized";
  return isOfKey ? refusal("the key that signed it no longer works") : error;
}

/** The server's address as the caller knows it, through a proxy too. */
export function originOf({ headers }: Incoming): string {
  const first = (name: string): string | undefined => headers[name]?.split(",")[0]?.trim();
  const scheme = first("x-forwarded-proto") === "https" ? "https" : "http";
  const origin = `${scheme}://${first("x-forwarded-host") ?? headers.host ?? ""}`;
  if (URL.canParse(origin)) return new URL(origin).origin;
  throw new ApiError("invalid_request", "Host: must name this server");
}

/** Lets a browser go on to use a signed URL. It says nothing about what exists. */
export function preflightReply(request: Incoming): Reply {
  if (!looksSigned(request)) return new Reply(204, {});
  return new Reply(204, {
    ...ANY_ORIGIN,
    "access-control-allow-methods": "GET, HEAD, PUT",
    "access-control-allow-headers": "*",
    "access-control-max-age": "3600",
  });
}
