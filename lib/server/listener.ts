import { once } from "node:events";
import {
  createServer,
  type IncomingMessage,
  type Server,
  type ServerResponse,
  STATUS_CODES,
} from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { errorReply, jsonReply, type Reply } from "@/lib/api/reply";
import { ApiError, StartupError } from "@/lib/core/errors";
import { KIB, MINUTE_MS, SECOND_MS } from "@/lib/core/limits";
import { nextTurn } from "@/lib/core/pace";
import type { App } from "@/lib/workspace/app";
import type { Config } from "./config";
import { type Handler, lazyNext, withConsoleHeaders } from "./console";
import { NodeIncoming, send } from "./node-adapter";
import { matchRoute, serveMcp } from "./router";

const MAX_HEADER_BYTES = 64 * KIB;
/** Longer than any call may stay silent. A whole request has no limit, as uploads can be huge. */
const SILENCE_LIMIT_MS = 6 * MINUTE_MS;
/** Longer than load balancers keep an idle connection, so that they close it first. */
const KEEP_ALIVE_MS = 75 * SECOND_MS;
const SHUTDOWN_GRACE_MS = 10 * SECOND_MS;
const API_PATH = /^\/v\d+(?:\/|$)/;

export class Listener {
  private readonly server: Server;
  private readonly next: Handler;
  private readonly console: Handler;

  constructor(
    private readonly app: App,
    private readonly config: Config,
  ) {
    const handle = (request: IncomingMessage, response: ServerResponse): void => {
      this.handle(request, response).catch((error) => {
        const reply = errorReply(app, error);
        if (response.headersSent) response.destroy();
        else send(app, response, reply);
      });
    };
    this.server = createServer(
      { maxHeaderSize: MAX_HEADER_BYTES, keepAliveTimeout: KEEP_ALIVE_MS },
      handle,
    )
      .on("checkContinue", handle)
      .on("clientError", (error, socket) => this.refuseMalformed(error, socket))
      .setTimeout(SILENCE_LIMIT_MS);
    this.server.requestTimeout = 0;
    this.next = lazyNext(config, this.server);
    this.console = withConsoleHeaders(this.next, config);
  }

  /** Resolves to the server's URL. */
  async listen(): Promise<string> {
    const { host, port } = this.config;
    await once(this.server.listen(port, host), "listening").catch((error) => {
      const reason = error.code === "EADDRINUSE" ? "the port is in use" : error.code;
      throw new StartupError(
        `Cannot listen on ${host}:${port}: ${reason}. Set PORT or PRIMITIVES_HOST.`,
      );
    });
    const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
    const name = reachable.includes(":") ? `[${reachable}]` : reachable;
    return `http://${name}:${(this.server.address() as AddressInfo).port}`;
  }

  /** Lets the requests under way finish, for a while. */
  async close(): Promise<void> {
    const timers = [
      setInterval(() => this.server.closeIdleConnections(), 50),
      setTimeout(
        () => this.server.closeAllConnections(),
        this.config.isDev ? 0 : SHUTDOWN_GRACE_MS,
      ),
    ];
    const closed = once(this.server.close(), "close");
    // The development server's WebSockets stay open for good.
    if (!this.config.isDev) await closed;
    timers.forEach(clearTimeout);
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url = "", method = "" } = request;
    const queryStart = url.indexOf("?");
    const path = queryStart < 0 ? url : url.slice(0, queryStart);
    const isRead = method === "GET" || method === "HEAD";
    let reply: Reply;
    if (path === "/mcp" || path === "/mcp/") {
      reply = await serveMcp(this.app, new NodeIncoming(request, response, {}, ""));
    } else if (isRead && !API_PATH.test(path)) {
      if (path !== "/healthz") return this.console(request, response);
      reply = jsonReply(200, { status: "ok" });
    } else if (this.config.isDev && path.startsWith("/_")) {
      return this.console(request, response);
    } else {
      const { route, params } = matchRoute(method, path);
      if (this.config.routesThroughNext) {
        if (request.headers.expect) response.writeContinue();
        return this.next(request, response);
      }
      await nextTurn();
      const query = url.slice(path.length + 1);
      reply = await route.serve(this.app, new NodeIncoming(request, response, params, query));
    }
    send(this.app, response, reply);
  }

  private refuseMalformed({ code }: NodeJS.ErrnoException, socket: Duplex): void {
    // Other errors, and those in the middle of a body, leave no place for an answer.
    if (!socket.writable || !code?.startsWith("HPE_") || /EOF|CHUNK/.test(code)) {
      socket.destroy();
      return;
    }
    const { status, body = "" } = errorReply(
      this.app,
      code === "HPE_HEADER_OVERFLOW"
        ? new ApiError("payload_too_large", `the URL and headers exceed ${MAX_HEADER_BYTES} bytes`)
        : new ApiError(
            "invalid_request",
            "the request is not valid HTTP; is its URL percent-encoded?",
          ),
    );
    const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\ncontent-type: application/json`;
    const length = `content-length: ${Buffer.byteLength(body as string)}`;
    socket.end(`${head}\r\n${length}\r\nconnection: close\r\n\r\n${body}`, () => socket.destroy());
  }
}
