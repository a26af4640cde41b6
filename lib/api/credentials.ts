import { parseCookie, stringifySetCookie } from "cookie";
import { ApiError } from "@/lib/core/errors";
import { SECOND_MS, SESSION_LIFETIME_MS } from "@/lib/core/limits";
import type { Reader } from "@/lib/store/store";
import { type Caller, callerOfSecret } from "@/lib/workspace/callers";
import { callerOfSession } from "@/lib/workspace/sessions";
import type { Incoming } from "./definition";

const SESSION_COOKIE = "primitives_session";

export function sessionSecret({ headers }: Incoming): string | undefined {
  return headers.cookie ? parseCookie(headers.cookie)[SESSION_COOKIE] : undefined;
}

/** A `Set-Cookie` value. Without a secret, it removes the cookie. */
export function sessionCookie({ headers }: Incoming, secret?: string): string {
  return stringifySetCookie({
    name: SESSION_COOKIE,
    value: secret ?? "",
    maxAge: secret ? SESSION_LIFETIME_MS / SECOND_MS : 0,
    path: "/",
    httpOnly: true,
    sameSite: "strict",
    secure: headers.origin?.startsWith("https:"),
  });
}

/** SameSite is not enough: it lets through other ports and subdomains. */
export function requireSameOrigin({ headers }: Incoming): void {
  // The browser's own verdict holds even behind a proxy that rewrites Host.
  if (headers["sec-fetch-site"] === "same-origin") return;
  const { origin = "", host } = headers;
  if (URL.canParse(origin) && new URL(origin).host === host) return;
  throw new ApiError("forbidden", "a browser's request must come from this server's own origin");
}

/** Whether the browser would have sent these credentials whoever made the request. */
export function changesByCookie({ method, headers }: Incoming): boolean {
  return headers.authorization === undefined && method !== "GET" && method !== "HEAD";
}

export function authenticate(tx: Reader, request: Incoming, now: number): Promise<Caller> {
  const { authorization } = request.headers;
  const key = authorization && /^Bearer {1,8}(.+)$/i.exec(authorization)?.[1];
  if (key) return callerOfSecret(tx, key, now);
  const session = authorization === undefined && sessionSecret(request);
  if (session) return callerOfSession(tx, session, now);
  throw new ApiError(
    "unauthorized",
    'send an API key in the header "Authorization: Bearer <key>"',
    {
      headers: { "www-authenticate": "Bearer" },
    },
  );
}
