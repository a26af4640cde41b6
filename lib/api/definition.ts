import type { Readable } from "node:stream";
import type { z } from "zod";
import type { Tool } from "@/lib/core/tools";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import type { App } from "@/lib/workspace/app";
import type { Context } from "@/lib/workspace/callers";
import type { Access } from "./access";
import type { Reply } from "./reply";

/** A request, whichever server received it. */
export interface Incoming {
  method: string;
  /** Path parameters and query, still percent-encoded. */
  params: Record<string, string | undefined>;
  query: string;
  /** By lowercase name. */
  headers: Record<string, string | undefined>;
  hasBody: boolean;
  /** The limit that its signed URL sets. */
  maxBodyBytes?: number;
  /** The call runs as if its key lacked this tool. */
  withheldTool?: Tool;
  /** The whole body, if all of it has arrived. Use this or `stream`, at most once. */
  arrivedBody?(): Buffer | undefined;
  stream(): Readable;
  /** Resolves when a body of this size may be kept in memory, until the call is answered. */
  makeRoom?(bytes: number): Promise<void>;
  /** Aborts when the caller goes away. */
  signal(): AbortSignal;
}

type ContextFor<Rule extends Access> = Rule extends { caller: "anyone" }
  ? { app: App }
  : Rule extends { primitive: unknown }
    ? PrimitiveContext
    : Context;

export interface Input<Params, Query, Body> {
  params: Params;
  query: Query;
  body: Body;
  /** The body as it was sent, before its schema had it. */
  json?: unknown;
  request: Incoming;
}

export interface RouteDefinition<
  Rule extends Access = Access,
  Params = unknown,
  Query = unknown,
  Body = unknown,
  Answer = unknown,
> {
  summary: string;
  /** What the audit log calls the route's changes and refusals. */
  action: string;
  /** Its name in the OpenAPI document and the client, where another route has the same action. */
  operation?: string;
  access: Rule;
  /** The primitive's `id` needs no schema. */
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  /** A JSON body. With "bytes", the handler reads `request.stream()` itself. */
  body?: z.ZodType<Body> | "bytes";
  /** It types and documents the answer; answers are not checked against it as they go out. */
  response?: z.ZodType<Answer>;
  /** The request headers that the handler reads, each with its description. */
  headers?: Record<string, string>;
  /** The media type of an answer that is not JSON. */
  produces?: string;
  /** The data of each event, for an answer of server-sent events. */
  event?: z.ZodType;
  /** It may stay open for long, doing nothing, so many at once are no flood. */
  waits?: true;
  /** Default 200, or 204 when the handler returns nothing. */
  status?: number;
  /** A data call's POST takes an `Idempotency-Key` unless it only reads. This overrides that. */
  idempotent?: boolean;
  /** The access checks that depend on the input, for a repeat that `handle` never sees. */
  admitRepeat?(ctx: ContextFor<Rule>, input: Input<Params, Query, Body>): Promise<unknown>;
  handle(
    ctx: ContextFor<Rule>,
    input: Input<Params, Query, Body>,
  ): Promise<NoInfer<Answer> | Reply>;
}
