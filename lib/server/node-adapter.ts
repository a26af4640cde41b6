import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline, Readable } from "node:stream";
import type { Incoming } from "@/lib/api/definition";
import type { Reply } from "@/lib/api/reply";
import type { App } from "@/lib/workspace/app";

/** Made once, since the default reason captures a stack. */
const CALL_ENDED = new DOMException("the call has ended", "AbortError");

export class NodeIncoming implements Incoming {
  readonly method: string;
  readonly headers: Incoming["headers"];
  readonly hasBody: boolean;

  constructor(
    private readonly request: IncomingMessage,
    private readonly response: ServerResponse,
    readonly params: Incoming["params"],
    readonly query: string,
  ) {
    this.method = request.method as string;
    this.headers = request.headers as Incoming["headers"];
    const { "content-length": length = "0", "transfer-encoding": encoding } = this.headers;
    this.hasBody = length !== "0" || encoding !== undefined;
  }

  arrivedBody(): Buffer | undefined {
    return (this.request.complete && this.request.read()) || undefined;
  }

  stream(): Readable {
    // Only now, so that a caller who is refused is never asked to send the body.
    if (this.headers.expect) this.response.writeContinue();
    return this.request;
  }

  signal(): AbortSignal {
    if (this.response.closed) return AbortSignal.abort();
    const controller = new AbortController();
    this.response.once("close", () => controller.abort(CALL_ENDED));
    return controller.signal;
  }
}

export function send(app: App, response: ServerResponse, { status, headers, body }: Reply): void {
  if (app.stopping.aborted) headers.connection = "close";
  if (body === undefined) {
    response.writeHead(status, headers).end();
  } else if (!(body instanceof Readable)) {
    headers["content-length"] = String(Buffer.byteLength(body));
    // `end(body)` would add an empty piece, and writing two pieces costs far more than one.
    const { socket } = response.writeHead(status, headers);
    socket?.cork();
    response.write(body);
    socket?.uncork();
    response.end();
  } else if (response.req.method === "HEAD" || response.destroyed) {
    // Given a caller who has left, newer versions of `pipeline` throw and leave the body open.
    body.destroy();
    response.writeHead(status, headers).end();
  } else {
    // Events mark their own ends, and chunk framing makes each one four writes instead of one.
    if (headers["content-type"] === "text/event-stream") {
      response.setHeader("connection", "close").removeHeader("transfer-encoding");
    }
    pipeline(body, response.writeHead(status, headers), (error) => {
      const callerLeft = error?.code === "ERR_STREAM_PREMATURE_CLOSE";
      if (error && !callerLeft) app.log.error({ err: error }, "a download broke off");
    });
  }
}
