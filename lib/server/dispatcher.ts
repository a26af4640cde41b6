import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import type { Incoming } from "@/lib/api/definition";
import { errorReply, jsonReply, type Reply } from "@/lib/api/reply";
import { ApiError } from "@/lib/core/errors";
import { SECOND_MS, SMALL_BODY_BYTES } from "@/lib/core/limits";
import type { App } from "@/lib/workspace/app";
import type { Config } from "./config";
import { awaitConnection } from "./connections";
import { type Handler, lazyNext, withConsoleHeaders } from "./console";
import { senderOf } from "./fairness/sender";
import { type Call, Shares } from "./fairness/shares";
import { metricsRoute } from "./metrics/route";
import { tallies } from "./metrics/tallies";
import { NodeIncoming, send } from "./node-adapter";
import { type Match, matchRoute, serveMcp } from "./router";

const API_PATH = /^\/v\d+(?:\/|$)/;
/** A proxy may send the whole URL. */
const ORIGIN = /^https?:\/\/[^/?]*/i;
/** A refusal costs nearly as much as a read, so a flood that got them at once would go on as before. */
const REFUSAL_DELAY_MS = SECOND_MS;

type Target = Match | "mcp" | "health" | "console";

function nameOf(target: Target): string {
  if (typeof target === "string") return target;
  const { operation, action } = target.route.definition;
  return operation ?? action;
}

/** A server that is cut off from the store fails it, so that a load balancer prefers the others. */
function health({ store }: App): Reply {
  store.peers?.requireContact();
  return jsonReply(200, { status: "ok" });
}

/** All that needs no key has one share, since made-up credentials would get as many as they liked. */
function shareOf(target: Target, { headers }: IncomingMessage, query: string): string {
  if (target === "mcp") return senderOf(headers, "");
  const needsKey = typeof target !== "string" && target.route.definition.access.caller !== "anyone";
  return needsKey ? senderOf(headers, query) : "";
}

/** Takes each request to the API, to MCP or to the console, within its sender's share. */
export class Dispatcher {
  private readonly shares = new Shares();
  private readonly delayed = new WeakSet<Socket>();
  private readonly next: Handler;
  private readonly console: Handler;

  constructor(
    private readonly app: App,
    private readonly config: Config,
    server: Server,
  ) {
    this.next = lazyNext(config, server);
    this.console = withConsoleHeaders(this.next, config);
  }

  /** It never throws. */
  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { app, config } = this;
    const { url: given = "", method = "" } = request;
    const url = given.startsWith("/") ? given : given.replace(ORIGIN, "");
    const queryStart = url.indexOf("?");
    const path = queryStart < 0 ? url : url.slice(0, queryStart);
    const query = url.slice(path.length + 1);
    const start = performance.now();
    let name = "unknown";
    let call: Call | undefined;
    try {
      if (!response.socket) await awaitConnection(response);
      const target = this.targetOf(method, path);
      name = nameOf(target);
      if (target === "health") return send(app, response, health(app));
      const route = typeof target === "string" ? undefined : target.route;
      const waits = route?.definition.waits || route?.definition.event;
      call = this.shares.open(shareOf(target, request, query), !waits);
      await call.turn();
      if (request.socket.destroyed) throw new ApiError("invalid_request", "the caller has left");
      if (target === "console") return await this.console(request, response);
      if (config.routesThroughNext && route && route !== metricsRoute) {
        if (request.headers.expect) response.writeContinue();
        return await this.next(request, response);
      }
      const params = target === "mcp" ? {} : target.params;
      const incoming: Incoming = new NodeIncoming(request, response, params, query);
      if (!request.complete) incoming.makeRoom = call.makeRoom.bind(call);
      // Nothing here tells a tool's long poll from its other calls.
      if (!route) call.rest();
      const reply = await (route?.serve ?? serveMcp)(app, incoming);
      send(app, response, reply);
      if (holdUntilRead(call, response, reply)) call = undefined;
    } catch (error) {
      const reply = errorReply(app, error);
      if (reply.status === 429) await this.delay(request.socket);
      if (response.headersSent) response.destroy();
      else send(app, response, reply);
    } finally {
      call?.close();
      tallies(app).requests.count(name, response.statusCode, start);
    }
  }

  private targetOf(method: string, path: string): Target {
    if (path === "/mcp" || path === "/mcp/") return "mcp";
    const isRead = method === "GET" || method === "HEAD";
    if (isRead && path === "/metrics") return { route: metricsRoute, params: {} };
    if (isRead && !API_PATH.test(path)) return path === "/healthz" ? "health" : "console";
    if (this.config.isDev && path.startsWith("/_")) return "console";
    return matchRoute(method, path);
  }

  /** Refusals behind a delayed one queue at once, since only that makes Node stop reading. */
  private async delay(socket: Socket): Promise<void> {
    if (this.delayed.has(socket)) return;
    this.delayed.add(socket);
    await setTimeout(REFUSAL_DELAY_MS);
    this.delayed.delete(socket);
  }
}

/** Keeps a call open until its answer has gone out, unless that is small or gone already. */
function holdUntilRead(call: Call, response: ServerResponse, { body }: Reply): boolean {
  const isStream = body instanceof Readable;
  if (response.closed || !(isStream || response.writableLength > SMALL_BODY_BYTES)) return false;
  call.awaitReader(isStream ? 0 : response.writableLength);
  response.once("close", () => call.close());
  return true;
}
