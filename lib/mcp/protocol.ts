// The SDK's part: one short-lived server for each request, since no call depends on another.
import type { CallToolResult, Server } from "@modelcontextprotocol/server";
import { jsonReply, Reply } from "@/lib/api/reply";
import { quote } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import type { RawJson } from "@/lib/core/json";
import { version } from "@/package.json";
import { type Carrier, callTool } from "./call";
import { cancel, cancellable, SESSION_HEADER } from "./cancellation";
import { FINDER } from "./catalog";
import type { ServedRoutes } from "./operations";
import { asPlainCall, type PlainCall } from "./plain-call";
import { buildTools, listTools } from "./tools";

/** `body` is parsed, but for each argument of a call, which is `RawJson`. */
export type Exchange = (carrier: Carrier, body: unknown) => Promise<Reply>;

const SERVER_INFO = { name: "primitives", version };
const PROTOCOL_HEADER = /^(?:accept$|content-type$|mcp-)/;

const INSTRUCTIONS =
  `Durable state for agents, kept in named primitives of seven types. Call ${FINDER} to see yours. ` +
  'A tool takes `primitive` as an id or a name; write "group/name" for another group, and "type:name" if two types share a name. ' +
  "Take a snapshot or a fork before a risky change: both are instant. To go on with a list, pass its `next_cursor` as `cursor`. " +
  'Times are milliseconds since the Unix epoch. A duration is a number of seconds, or text such as "15m".';

function webRequestOf({ headers }: Carrier): Request {
  const passed = Object.entries(headers).filter(([name]) => PROTOCOL_HEADER.test(name));
  return new Request("http://localhost/mcp", {
    method: "POST",
    headers: passed as [string, string][],
  });
}

export async function loadProtocol(routes: ServedRoutes): Promise<Exchange> {
  // Only now, so that a server without MCP clients spends no time or memory on it.
  const sdk = await import("@modelcontextprotocol/server");
  const tools = buildTools(routes);
  const modernFields = {
    resultType: "complete",
    _meta: { [sdk.SERVER_INFO_META_KEY]: SERVER_INFO },
  };

  function run(carrier: Carrier, call: Omit<PlainCall, "isModern">): Promise<CallToolResult> {
    // A tool that the key lacks is still run, so that its route refuses and audits the call.
    const tool = tools.get(call.name);
    if (!tool) {
      throw new sdk.ProtocolError(sdk.INVALID_PARAMS, `there is no tool ${quote(call.name)}`);
    }
    const given = new Map(Object.entries((call.arguments ?? {}) as Record<string, RawJson>));
    return cancellable(carrier, call.id, (own) => callTool(own, tool, given));
  }

  function serverFor(carrier: Carrier): Server {
    const options = { capabilities: { tools: {} }, instructions: INSTRUCTIONS };
    const server = new sdk.Server(SERVER_INFO, options);
    server.setRequestHandler("tools/list", () => ({ tools: listTools(tools, carrier.caller) }));
    server.setRequestHandler("tools/call", ({ params }, { mcpReq }) =>
      run(carrier, { id: mcpReq.id, name: params.name, arguments: params.arguments }),
    );
    server.setNotificationHandler("notifications/cancelled", ({ params }) =>
      cancel(carrier, params.requestId),
    );
    return server;
  }

  const carriers = new WeakMap<object, Carrier>();
  const modern = sdk.createMcpHandler(
    ({ requestInfo }) => serverFor(carriers.get(requestInfo as Request) as Carrier),
    {
      legacy: "reject",
      // There is nothing to announce, and an open stream would hold up a shutdown.
      maxSubscriptions: 0,
    },
  );

  async function throughSdk(carrier: Carrier, parsedBody: unknown): Promise<Response> {
    const request = webRequestOf(carrier);
    if (!(await sdk.isLegacyRequest(request, parsedBody))) {
      carriers.set(request, carrier);
      return modern.fetch(request, { parsedBody });
    }
    // The SDK's own fallback for the 2025 revisions would answer each call with an event stream.
    const transport = new sdk.WebStandardStreamableHTTPServerTransport({
      enableJsonResponse: true,
    });
    const server = serverFor(carrier);
    await server.connect(transport);
    const answer = await transport
      .handleRequest(request, { parsedBody })
      .finally(() => server.close());
    if (sdk.isInitializeRequest(parsedBody)) answer.headers.set(SESSION_HEADER, newId());
    return answer;
  }

  return async (carrier, body) => {
    const call = asPlainCall(sdk, carrier.headers, body);
    if (call && tools.has(call.name)) {
      const result = { ...(await run(carrier, call)), ...(call.isModern && modernFields) };
      return jsonReply(200, { jsonrpc: "2.0", id: call.id, result });
    }
    const answer = await throughSdk(carrier, body);
    const headers = { ...Object.fromEntries(answer.headers), "cache-control": "no-store" };
    return new Reply(answer.status, headers, await answer.text());
  };
}
