// What can go wrong with a connection, whatever its requests are for.
import { once } from "node:events";
import { type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { errorReply } from "@/lib/api/reply";
import { ApiError, rateLimited } from "@/lib/core/errors";
import { MAX_HEADER_BYTES, MAX_PIPELINED_CALLS, MAX_SILENCE_MS } from "@/lib/core/limits";
import type { App } from "@/lib/workspace/app";

const pipelines = new WeakMap<Duplex, { waiting: number }>();

/**
 * Holds a pipelined request until the one before is answered. So they take effect in order, and
 * none takes anything that it could not give back: Node never closes a response that is queued.
 */
export async function awaitConnection(response: ServerResponse): Promise<void> {
  const { socket } = response.req;
  const pipeline = pipelines.get(socket) ?? { waiting: 0 };
  pipelines.set(socket, pipeline);
  if (pipeline.waiting >= MAX_PIPELINED_CALLS) {
    throw rateLimited(`this connection already has ${MAX_PIPELINED_CALLS} calls waiting`);
  }
  pipeline.waiting++;
  await once(response, "socket");
  pipeline.waiting--;
}

/** A response's `timeout` listener. It ends the connection unless the silence is the server's. */
export function dropIfStalled(this: ServerResponse): void {
  const { socket, complete, readableLength } = this.req;
  const hasStoppedSending = !complete && readableLength === 0;
  if (hasStoppedSending || socket.writableLength > 0) socket.destroy();
  else socket.setTimeout(MAX_SILENCE_MS);
}

export function refuseMalformed(app: App, { code }: NodeJS.ErrnoException, socket: Duplex): void {
  // Other errors, and those in the middle of a body, leave no place for an answer.
  if (!socket.writable || !code?.startsWith("HPE_") || /EOF|CHUNK/.test(code)) {
    socket.destroy();
    return;
  }
  const { status, body = "" } = errorReply(
    app,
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
