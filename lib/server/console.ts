import { randomBytes } from "node:crypto";
import { type IncomingMessage, Server, type ServerResponse } from "node:http";
import type { Config } from "./config";

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

function contentSecurityPolicy(nonce: string, isDev: boolean): string {
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'${isDev ? " 'unsafe-eval'" : ""}`,
    isDev ? "style-src 'self' 'unsafe-inline'" : `style-src 'self' 'nonce-${nonce}'`,
    // Chromium sets style attributes itself when typing replaces a selection in the editor.
    "style-src-attr 'unsafe-inline'",
    "img-src 'self' blob: data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

async function startNext({ root, isDev }: Config, httpServer: Server): Promise<Handler> {
  Object.assign(process.env, {
    NODE_ENV: isDev ? "development" : "production",
    NEXT_TELEMETRY_DISABLED: "1",
  });
  const { default: next } = await import("next");
  // Next.js takes over its server's requests that offer an upgrade, as Java's do to HTTP/2, and
  // never answers them. Only the development server needs any.
  const nextApp = next({ dir: root, dev: isDev, httpServer: isDev ? httpServer : new Server() });
  await nextApp.prepare();
  return nextApp.getRequestHandler();
}

/** Next.js is loaded by the first request that needs it: a server for agents alone never does. */
export function lazyNext(config: Config, httpServer: Server): Handler {
  let starting: Promise<Handler> | undefined;
  return async (request, response) => {
    starting ??= startNext(config, httpServer);
    await (await starting)(request, response);
  };
}

export function withConsoleHeaders(next: Handler, { isDev }: Config): Handler {
  return (request, response) => {
    const nonce = randomBytes(18).toString("base64");
    const policy = contentSecurityPolicy(nonce, isDev);
    // Next.js takes the nonce for its own scripts from the request's policy.
    request.headers["content-security-policy"] = policy;
    response.setHeader("content-security-policy", policy);
    response.setHeader("x-content-type-options", "nosniff");
    response.setHeader("referrer-policy", "same-origin");
    return next(request, response);
  };
}
