import { z } from "zod";
import { MAX_JSON_BODY_BYTES, MAX_KEYLESS_BODY_BYTES } from "@/lib/core/limits";
import type { App } from "@/lib/workspace/app";
import { recordRefusal } from "@/lib/workspace/audit";
import { callerOfId } from "@/lib/workspace/callers";
import { meter } from "@/lib/workspace/meter";
import { type Admission, authorise } from "./access";
import { authenticate, changesByCookie, requireSameOrigin } from "./credentials";
import type { Incoming, Input, RouteDefinition } from "./definition";
import { findRawFields, type RawFields, readJsonBody } from "./json-body";
import { errorReply, jsonReply, Reply } from "./reply";
import {
  ANY_ORIGIN,
  asSignedUrlError,
  looksSigned,
  requireUnexpired,
  verifySignedUrl,
} from "./signed-urls";
import { decodeParams, decodeQuery } from "./url-input";
import { validate } from "./validate";

const NOTHING = z.strictObject({});

/** Answers one request. It never throws. */
export type Serve = (app: App, request: Incoming) => Promise<Reply>;

async function readInput(
  { access, params, query, body }: RouteDefinition,
  raw: RawFields,
  request: Incoming,
): Promise<Input<unknown, unknown, unknown>> {
  const input: Input<unknown, unknown, unknown> = { params: {}, query: {}, body: {}, request };
  if (params) input.params = validate(params, decodeParams(request.params), "path");
  if (query || request.query) {
    input.query = validate(query ?? NOTHING, decodeQuery(request.query), "query");
  }
  // A body sent to a route that takes none is checked too: a condition in it must not be dropped.
  if (body !== "bytes" && (body || request.hasBody)) {
    const maxBytes = access.caller === "anyone" ? MAX_KEYLESS_BODY_BYTES : MAX_JSON_BODY_BYTES;
    const json = request.hasBody ? await readJsonBody(request, raw, maxBytes) : {};
    input.body = validate(body ?? NOTHING, json, "body");
  }
  return input;
}

function replyWith(answer: unknown, status = 200): Reply {
  if (answer instanceof Reply) return answer;
  return answer === undefined ? new Reply(204, {}) : jsonReply(status, answer);
}

/** Every route's steps: authenticate, authorise, read the input, handle, count, map errors. */
export function createServe(definition: RouteDefinition): Serve {
  const { access, action, body, status } = definition;
  const raw = findRawFields(body && body !== "bytes" ? body : NOTHING);

  return async (app, request) => {
    let ctx: Admission | undefined;
    let reply: Reply;
    const isSigned = access.caller !== "anyone" && looksSigned(request);
    try {
      if (isSigned) {
        const call = verifySignedUrl(app, definition, request);
        Object.assign(request, { query: "", maxBodyBytes: call.maxBytes });
        await app.store.read(async (tx) => {
          ctx = { app, action, caller: await callerOfId(tx, call.signer, app.now()) };
          requireUnexpired(call, app.now());
          await authorise(tx, ctx, access, request.params.id);
        });
      } else if (access.caller !== "anyone") {
        await app.store.read(async (tx) => {
          ctx = { app, action, caller: await authenticate(tx, request, app.now()) };
          meter(app).countKeyUse(ctx.caller.id);
          if (changesByCookie(request)) requireSameOrigin(request);
          await authorise(tx, ctx, access, request.params.id);
        });
      }
      const input = await readInput(definition, raw, request);
      reply = replyWith(await definition.handle((ctx ?? { app }) as Admission, input), status);
    } catch (cause) {
      const error = isSigned ? asSignedUrlError(cause) : cause;
      if (ctx) await recordRefusal(ctx, error, request.params.id);
      reply = errorReply(app, error);
    }
    if (isSigned) Object.assign(reply.headers, ANY_ORIGIN);
    if (access.isDataCall && ctx?.primitive) {
      meter(app).countOperation(ctx.primitive, reply.status >= 400);
    }
    return reply;
  };
}
