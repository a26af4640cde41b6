import { z } from "zod";
import { ApiError } from "@/lib/core/errors";
import { MAX_JSON_BODY_BYTES, MAX_KEYLESS_BODY_BYTES } from "@/lib/core/limits";
import { FORK_BASE } from "@/lib/core/tools";
import { type PrimitiveContext, requireUnpaused } from "@/lib/primitives/rows";
import { snapshotRef } from "@/lib/primitives/schemas";
import { loadSnapshot } from "@/lib/primitives/snapshots";
import { typeNamed } from "@/lib/primitives/type-definition";
import { requireAccount } from "@/lib/workspace/callers";
import type { Admission } from "./access";
import type { Incoming, Input, RouteDefinition } from "./definition";
import { findRawFields, readJsonBody } from "./json-body";
import { decodeParams, decodeQuery } from "./url-input";
import { compiled, validate } from "./validate";

const NOTHING = z.strictObject({});
const AtSnapshot = z.object({ snapshot: snapshotRef.nullish() });

type InputReader = (
  request: Incoming,
  ctx?: Admission,
) => Promise<Input<unknown, unknown, unknown>>;

/** Removes `snapshot` from a query or a body, whose own schema does not know it. */
function takeSnapshotRef(fields: unknown, source: "query" | "body"): string | undefined {
  if (typeof fields !== "object" || fields === null || !("snapshot" in fields)) return undefined;
  const { snapshot } = validate(AtSnapshot, fields, source);
  delete fields.snapshot;
  return snapshot ?? undefined;
}

async function chooseSnapshot(ctx: PrimitiveContext, query: unknown, body: unknown): Promise<void> {
  const [inQuery, inBody] = [takeSnapshotRef(query, "query"), takeSnapshotRef(body, "body")];
  if (inQuery && inBody && inQuery !== inBody) {
    throw new ApiError("invalid_request", "snapshot: the query and the body name different ones");
  }
  const ref = inQuery ?? inBody;
  if (ref === undefined) return;
  if (typeNamed(ctx.app, ctx.primitive.type).hasPrivateSnapshots) requireAccount(ctx.caller);
  // Set first, so that an unknown snapshot of a paused primitive is a 404.
  ctx.snapshot = ref;
  if (ref === FORK_BASE) return;
  ctx.snapshot = (await ctx.app.store.read((tx) => loadSnapshot(tx, ctx.primitive.id, ref))).id;
}

/** A change must not go ahead with a condition that nothing checks. */
function refuseConditions({ method, headers }: Incoming): void {
  if ((headers["if-match"] ?? headers["if-none-match"]) === undefined) return;
  if (method === "GET" || method === "HEAD") return;
  throw new ApiError(
    "invalid_request",
    "If-Match and If-None-Match apply only to files and objects; use if_version",
  );
}

export function createInputReader(definition: RouteDefinition): InputReader {
  const { access, params, query, body, headers } = definition;
  const bodySchema = body === "bytes" ? undefined : (body ?? NOTHING);
  const raw = findRawFields(bodySchema ?? NOTHING);
  const maxBytes = access.caller === "anyone" ? MAX_KEYLESS_BODY_BYTES : MAX_JSON_BODY_BYTES;

  const read: InputReader = async (request, ctx) => {
    if (!headers?.["If-Match"]) refuseConditions(request);
    const path = params && validate(compiled(params), decodeParams(request.params), "path");
    const fields = request.query ? decodeQuery(request.query) : undefined;
    // A body sent to a route that takes none is checked too: a condition in it must not be dropped.
    const json =
      bodySchema && request.hasBody ? await readJsonBody(request, raw, maxBytes) : undefined;
    if (access.readsSnapshots && (fields || json))
      await chooseSnapshot(ctx as PrimitiveContext, fields, json);
    const hasBody = bodySchema && (body || json !== undefined);
    return {
      params: path,
      query: (query || fields) && validate(compiled(query ?? NOTHING), fields ?? {}, "query"),
      body: hasBody && validate(compiled(bodySchema), json === undefined ? {} : json, "body"),
      json,
      request,
    };
  };

  if (!access.readsSnapshots || !access.isDataCall) return read;
  // The check that `authorise` left until now. It still outranks any fault in the input.
  return (request, ctx) =>
    ctx?.primitive?.paused
      ? read(request, ctx).finally(
          () => ctx.snapshot ?? requireUnpaused((ctx as PrimitiveContext).primitive),
        )
      : read(request, ctx);
}
