import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { noteConnection } from "@/lib/core/arrivals";
import { StartupError } from "@/lib/core/errors";
import { MAX_HEADER_BYTES, MAX_SILENCE_MS, SECOND_MS } from "@/lib/core/limits";
import type { App } from "@/lib/workspace/app";
import type { Config } from "./config";
import { dropIfStalled, refuseMalformed } from "./connections";
import { Dispatcher } from "./dispatcher";

const SHUTDOWN_GRACE_MS = 10 * SECOND_MS;
/** Connections that have yet to be accepted. Past it, a new one is tried again a second later. */
const BACKLOG = 4096;

/** Connections may take most of the process's descriptors, but never those that its files need. */
function maxConnections(): number {
  const { userLimits } = process.report.getReport() as {
    userLimits?: { open_files: { soft: number | "unlimited" } };
  };
  return Math.floor(Number(userLimits?.open_files.soft) * 0.75) || Number.POSITIVE_INFINITY;
}

export class Listener {
  private readonly server: Server;

  constructor(
    app: App,
    private readonly config: Config,
  ) {
    // An idle connection ends by the limit on silence, which needs no new timer for each request.
    this.server = createServer({ maxHeaderSize: MAX_HEADER_BYTES, keepAliveTimeout: 0 });
    this.server.setTimeout(MAX_SILENCE_MS);
    // Uploads can be huge. Set only now, as the option would lift the limit on headers too.
    this.server.requestTimeout = 0;
    this.server.maxConnections = maxConnections();
    const dispatcher = new Dispatcher(app, config, this.server);
    const handle = (request: IncomingMessage, response: ServerResponse): void => {
      void dispatcher.handle(request, response.on("timeout", dropIfStalled));
    };
    this.server
      .on("connection", noteConnection)
      .on("request", handle)
      .on("checkContinue", handle)
      .on("clientError", (error, socket) => refuseMalformed(app, error, socket));
  }

  /** Resolves to the server's URL. */
  async listen(): Promise<string> {
    const { host, port } = this.config;
    await once(this.server.listen(port, host, BACKLOG), "listening").catch((error) => {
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
}
