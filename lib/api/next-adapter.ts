import { Readable } from "node:stream";
import type { ReadableStream as NodeWebStream } from "node:stream/web";
import { ignoreLateErrors } from "@/lib/core/late-errors";
import { webStreamOf } from "@/lib/core/web-stream";
import type { App } from "@/lib/workspace/app";
import type { Serve } from "./serve";

type NextParams = Record<string, string | string[]>;

export type NextHandler = (
  request: Request,
  context: { params: Promise<NextParams | undefined> },
) => Promise<Response>;

const shared = globalThis as { primitivesApp?: App };

/** Next.js bundles the routes apart from the server, so they meet through a global. */
export function shareWithNext(app: App): void {
  shared.primitivesApp = app;
}

/** Next.js has decoded them already. */
function encodeParams(params: NextParams = {}): Record<string, string> {
  const entries = Object.entries(params);
  return Object.fromEntries(
    entries.map(([name, value]) => [name, encodeURIComponent([value].flat().join("/"))]),
  );
}

export function nextHandler(serve: Serve): NextHandler {
  return async (request, context) => {
    const app = shared.primitivesApp;
    if (!app) throw new Error("Start the server with `npm start`, not with `next start`.");
    const { status, headers, body } = await serve(app, {
      method: request.method,
      params: encodeParams(await context.params),
      query: new URL(request.url).search.slice(1),
      headers: Object.fromEntries(request.headers),
      hasBody: request.body !== null,
      stream: () =>
        request.body
          ? ignoreLateErrors(Readable.fromWeb(request.body as NodeWebStream))
          : Readable.from([]),
      signal: () => request.signal,
    });
    if (!(body instanceof Readable)) return new Response(body as BodyInit, { status, headers });
    if (request.method === "HEAD") body.destroy();
    return new Response(body.destroyed ? null : webStreamOf(body), { status, headers });
  };
}
