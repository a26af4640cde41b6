import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream";

/** Limits are for the servers behind to enforce. */
const OPTIONS = { maxHeaderSize: 2 ** 20 };
/** Unlike `flushHeaders`, writing this keeps the bytes of a header that is not ASCII. */
const HEADERS_NOW = Buffer.alloc(0);

export function badGateway(outgoing: ServerResponse): void {
  if (outgoing.headersSent) outgoing.destroy();
  else outgoing.writeHead(502).end("<h1>Bad gateway</h1>");
}

/** Streams a request to `target`, and its answer back unless `losesAnswer`. */
export function forward(
  incoming: IncomingMessage,
  outgoing: ServerResponse,
  target: string,
  losesAnswer = () => false,
): void {
  const { method, url: path, headers } = incoming;
  const upstream = request(target, { ...OPTIONS, method, path, headers }, (answer) => {
    if (losesAnswer()) return void outgoing.destroy();
    outgoing.writeHead(answer.statusCode as number, answer.headers).write(HEADERS_NOW);
    pipeline(answer, outgoing, () => {});
  });
  upstream.on("continue", () => outgoing.writeContinue());
  upstream.on("error", () => outgoing.headersSent || badGateway(outgoing));
  outgoing.on("close", () => upstream.destroy());
  incoming.pipe(upstream);
  if (headers["content-length"] || headers["transfer-encoding"]) upstream.write(HEADERS_NOW);
}

export async function startProxy(
  handle: (incoming: IncomingMessage, outgoing: ServerResponse) => void,
) {
  const proxy = createServer({ ...OPTIONS, keepAliveTimeout: 600_000 }, handle);
  await once(proxy.on("checkContinue", handle).listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    cutConnections: () => proxy.closeAllConnections(),
    stopListening: () => void proxy.close(),
    close: () => proxy.close().closeAllConnections(),
  };
}
