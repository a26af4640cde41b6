import { authenticate, requireSameOrigin } from "@/lib/api/credentials";
import { type RawFields, readJsonBody } from "@/lib/api/json-body";
import { errorReply, jsonReply, type Reply } from "@/lib/api/reply";
import type { Serve } from "@/lib/api/serve";
import { ApiError } from "@/lib/core/errors";
import { MAX_MCP_BODY_BYTES } from "@/lib/core/limits";
import type { App } from "@/lib/workspace/app";
import type { ServedRoutes } from "./operations";
import { type Exchange, loadProtocol } from "./protocol";

const ARGUMENTS: RawFields = {
  names: { has: (_name, path) => path.at(-2) === "arguments" && path.at(-3) === "params" },
  maxChars: MAX_MCP_BODY_BYTES,
};
const PARSE_ERROR = -32700;

/** JSON-RPC has its own error for a message that cannot be read. */
function refusal(app: App, error: unknown): Reply {
  if (!(error instanceof ApiError) || error.code !== "invalid_request")
    return errorReply(app, error);
  const { status, message } = error;
  return jsonReply(status, { jsonrpc: "2.0", id: null, error: { code: PARSE_ERROR, message } });
}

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
      const carrier = { app, caller, headers: request.headers, signal: () => request.signal() };
      return await exchange(carrier, body);
    } catch (error) {
      return refusal(app, error);
    }
  };
}
