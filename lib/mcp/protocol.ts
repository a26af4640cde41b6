// The SDK's part: one short-lived server for each request, since no call depends on another.
import type { Server } from "@modelcontextprotocol/server";
import { quote } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { RawJson } from "@/lib/core/json";
import { version } from "@/package.json";
import { type Carrier, callTool } from "./call";
import { CallsUnderWay, SESSION_HEADER } from "./cancellation";
import { FINDER } from "./catalog";
import type { ServedRoutes } from "./operations";
import { buildTools, listTools } from "./tools";

/** `body` is parsed, but for each call's `arguments`, which are `RawJson`. */
export type Exchange = (carrier: Carrier, request: Request, body: unknown) => Promise<Response>;

const INSTRUCTIONS =
  `Durable state for agents, kept in named primitives of seven types. Call ${FINDER} to see yours. ` +
  'A tool takes `primitive` as an id or a name; write "group/name" for another group, and "type:name" if two types share a name. ' +
  "Take a snapshot or a fork before a risky change: both are instant. To go on with a list, pass its `next_cursor` as `cursor`. " +
  'Times are milliseconds since the Unix epoch. A duration is a number of seconds, or text such as "15m".';

/** The SDK wants a call's arguments to be an object, so their text travels inside one. */
function wrapArguments(body: unknown): void {
  for (const message of [body].flat()) {
    const params = (message as { params?: { arguments?: unknown } } | null)?.params;
    if (params?.arguments instanceof RawJson) params.arguments = { json: params.arguments.text };
  }
}

export async function loadProtocol(routes: ServedRoutes): Promise<Exchange> {
  // Only now, so that a server without MCP clients spends no time or memory on it.
  const sdk = await import("@modelcontextprotocol/server");
  const tools = buildTools(routes);
  const underWay = new CallsUnderWay();

  function serverFor(carrier: Carrier): Server {
    const server = new sdk.Server(
      { name: "primitives", version },
      { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
    );
    server.setRequestHandler("tools/list", () => ({ tools: listTools(tools, carrier.caller) }));
    server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => {
      // A tool that the key lacks is still run, so that its route refuses and audits the call.
      const tool = tools.get(params.name);
      if (!tool)
        throw new sdk.ProtocolError(sdk.INVALID_PARAMS, `there is no tool ${quote(params.name)}`);
      const json = (params.arguments?.json as string | undefined) ?? "{}";
      return underWay.run(carrier, mcpReq.id, (cancellable) => callTool(cancellable, tool, json));
    });
    server.setNotificationHandler("notifications/cancelled", ({ params }) =>
      underWay.cancel(carrier, params.requestId),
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

  return async (carrier, request, parsedBody) => {
    wrapArguments(parsedBody);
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
    if ((parsedBody as { method?: unknown } | null)?.method === "initialize")
      answer.headers.set(SESSION_HEADER, newId());
    return answer;
  };
}
