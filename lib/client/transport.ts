// One HTTP exchange. On Node it goes through node:http, which costs a fraction of what fetch does.
import type { IncomingMessage } from "node:http";
import { ignoreLateErrors } from "@/lib/core/late-errors";
import { webStreamOf } from "@/lib/core/web-stream";

export interface Outgoing {
  method: string;
  /** With its query. */
  path: string;
  headers: Record<string, string>;
  body?: Uint8Array | AsyncIterable<Uint8Array>;
  signal?: AbortSignal;
}

export interface Received {
  status: number;
  headers: Record<string, string>;
  /** Call one of these two, once. */
  text(): Promise<string>;
  stream(): ReadableStream<Uint8Array>;
}

export type Transport = (request: Outgoing) => Promise<Received>;

/** Longer than the server lets any call stay silent. */
const SILENCE_LIMIT_MS = 7 * 60_000;

export function fetchTransport({ origin }: URL, send: typeof fetch): Transport {
  return async ({ path, body, ...request }) => {
    // With a redirect to follow, fetch would keep all of a streamed upload in memory.
    const init = { ...request, body, duplex: "half", redirect: "error", window: null };
    const response = await send(origin + path, init as RequestInit);
    return {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      text: () => response.text(),
      stream: () => response.body ?? new Blob().stream(),
    };
  };
}

function textOf(response: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    response
      .on("data", (chunk) => chunks.push(chunk))
      .on("end", () => resolve(Buffer.concat(chunks).toString()))
      .on("error", reject);
  });
}

/** It asks Node for its modules as it runs, so that bundlers for other platforms meet none. */
export function nodeTransport(url: URL): Transport {
  const http = process.getBuiltinModule(
    url.protocol === "https:" ? "node:https" : "node:http",
  ) as typeof import("node:http");
  const { pipeline } = process.getBuiltinModule("node:stream");
  const { hostname, port } = process.getBuiltinModule("node:url").urlToHttpOptions(url);
  return ({ method, path, headers, body, signal }) =>
    new Promise((resolve, reject) => {
      const options = { hostname, port, method, path, headers, signal, timeout: SILENCE_LIMIT_MS };
      const request = http.request(options, (response) => {
        // An upload that has been refused need not go on.
        if (!request.writableEnded) response.on("end", () => request.destroy());
        resolve({
          status: response.statusCode as number,
          headers: response.headers as Received["headers"],
          text: () => textOf(response),
          stream: () => webStreamOf(response),
        });
      });
      request.on("socket", ignoreLateErrors);
      request.on("error", reject).on("timeout", () => request.destroy(new Error("it fell silent")));
      if (!body || body instanceof Uint8Array) request.end(body);
      else pipeline(body, request, (error) => error && reject(error));
    });
}
