import { authenticate, requireSameOrigin } from "@/lib/api/credentials";
import { readJsonBody } from "@/lib/api/json-body";
import { errorReply, Reply } from "@/lib/api/reply";
import type { Serve } from "@/lib/api/serve";
import { ApiError } from "@/lib/core/errors";
import { MAX_MCP_BODY_BYTES } from "@/lib/core/limits";
import type { ServedRoutes } from "./operations";
import { type Exchange, loadProtocol } from "./protocol";

const ARGUMENTS = { names: new Set(["arguments"]), maxChars: MAX_MCP_BODY_BYTES };
const PROTOCOL_HEADER = /^(?:accept$|content-type$|mcp-)/;

/** Serves /mcp: streamable HTTP, with no state between requests and each answer as plain JSON. */
export function mcpEndpoint(routes: ServedRoutes): Serve {
  let loading: Promise<Exchange> | undefined;

  return async (app, request) => {
    try {
      if (request.method !== "POST") {
        throw new ApiError("method_not_allowed", "/mcp takes POST from an MCP client", {
          headers: { allow: "POST" },
        });
      }
      // The protocol requires it of every server.
      if (request.headers.origin) requireSameOrigin(request);
      // Never by the console's cookie, so no web page can call with credentials that it does not know.
      request.headers.cookie = undefined;
      const caller = await app.store.read((tx) => authenticate(tx, request, app.now()));
      const body = await readJsonBody(request, ARGUMENTS, MAX_MCP_BODY_BYTES);
      loading ??= loadProtocol(routes);
      const exchange = await loading;
      const headers = Object.entries(request.headers).filter(([name]) =>
        PROTOCOL_HEADER.test(name),
      );
      const message = new Request("http://localhost/mcp", {
        method: "POST",
        headers: headers as [string, string][],
      });
      const carrier = { app, caller, headers: request.headers, signal: () => request.signal() };
      const answer = await exchange(carrier, message, body);
      const answerHeaders = { ...Object.fromEntries(answer.headers), "cache-control": "no-store" };
      return new Reply(answer.status, answerHeaders, await answer.text());
    } catch (error) {
      return errorReply(app, error);
    }
  };
}
