import type { App } from "@/lib/workspace/app";
import { recordRefusal } from "@/lib/workspace/audit";
import { callerOfId, withoutTool } from "@/lib/workspace/callers";
import { meter } from "@/lib/workspace/meter";
import { type Admission, authorise } from "./access";
import { authenticate, changesByCookie, requireSameOrigin } from "./credentials";
import type { Incoming, RouteDefinition } from "./definition";
import { handleOnce, takesIdempotencyKey } from "./idempotency";
import { createInputReader } from "./input";
import { errorReply, type Reply, replyWith } from "./reply";
import {
  ANY_ORIGIN,
  admitSignedUrl,
  asSignedUrlError,
  looksSigned,
  requireUnexpired,
} from "./signed-urls";

/** Answers one request. It never throws. */
export type Serve = (app: App, request: Incoming) => Promise<Reply>;

/** Every route's steps: authenticate, authorise, read the input, handle, count, map errors. */
export function createServe(definition: RouteDefinition): Serve {
  const { access, action, status } = definition;
  const readInput = createInputReader(definition);

  return async (app, request) => {
    let ctx: Admission | undefined;
    let reply: Reply;
    const isSigned = access.caller !== "anyone" && looksSigned(request);
    try {
      const signed = isSigned ? admitSignedUrl(app, definition, request) : undefined;
      if (access.caller !== "anyone") {
        await app.store.read(async (tx) => {
          const now = app.now();
          const caller = await (signed
            ? callerOfId(tx, signed.signer, now)
            : authenticate(tx, request, now));
          ctx = { app, action, caller: withoutTool(caller, request.withheldTool) };
          if (signed) requireUnexpired(signed, now);
          else if (changesByCookie(request)) requireSameOrigin(request);
          meter(app).countKeyUse(caller.id, now);
          await authorise(tx, ctx, access, request.params);
        });
      }
      const input = await readInput(request, ctx);
      const idempotencyKey = request.headers["idempotency-key"];
      reply = await (ctx &&
      idempotencyKey !== undefined &&
      takesIdempotencyKey(definition, request.method)
        ? handleOnce(definition, ctx, input, idempotencyKey)
        : replyWith(await definition.handle((ctx ?? { app }) as Admission, input), status));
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
