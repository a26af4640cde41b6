// Nearly every message is a tool call with nothing wrong with it. The SDK would build a server and
// two web streams for each, at several times the cost of the call, so it only classifies these.
import type * as Sdk from "@modelcontextprotocol/server";
import type { Incoming } from "@/lib/api/definition";

const MODERN_REVISION = "2026-07-28";

export interface PlainCall {
  id: string | number;
  name: string;
  arguments: unknown;
  isModern: boolean;
}

/** Gives nothing for any other message, and for a call that the SDK might refuse. */
export function asPlainCall(
  sdk: typeof Sdk,
  headers: Incoming["headers"],
  body: unknown,
): PlainCall | undefined {
  const { id, method, params } = (body ?? {}) as Sdk.JSONRPCRequest;
  const { name, arguments: given = {} } = params ?? {};
  if (method !== "tools/call" || id === undefined || typeof name !== "string") return undefined;
  if (typeof given !== "object" || Array.isArray(given)) return undefined;
  const { accept = "", "mcp-protocol-version": revision } = headers;
  const routed = sdk.classifyInboundRequest({
    httpMethod: "POST",
    protocolVersionHeader: revision,
    mcpMethodHeader: headers["mcp-method"],
    mcpNameHeader: headers["mcp-name"],
    body,
  });
  const isModern = routed.kind === "modern";
  const hasItsHeaders = isModern
    ? revision === MODERN_REVISION && headers["mcp-method"] && headers["mcp-name"] === name
    : (revision === undefined || sdk.SUPPORTED_PROTOCOL_VERSIONS.includes(revision)) &&
      accept.includes("application/json") &&
      accept.includes("text/event-stream");
  const isPlain =
    routed.kind !== "reject" && hasItsHeaders && sdk.isJsonContentType(headers["content-type"]);
  return isPlain ? { id, name, arguments: given, isModern } : undefined;
}
