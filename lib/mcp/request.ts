// A tool's arguments as the request that its route would get over HTTP.
import { Readable } from "node:stream";
import { z } from "zod";
import type { Incoming } from "@/lib/api/definition";
import { validate } from "@/lib/api/validate";
import { type RawJson, stringifyJson } from "@/lib/core/json";
import type { ToolOperation } from "./operations";

/** Each stays text, so that numbers reach the route with all their digits. */
export type Arguments = Map<string, RawJson>;

/** What a route may need of the request that carried the call. */
const PASSED_HEADERS = ["authorization", "host", "x-forwarded-host", "x-forwarded-proto"];

export const wellFormed = z
  .string()
  .refine((text) => text.isWellFormed(), "must not contain a lone surrogate");
const Encoding = z.enum(["utf8", "base64"]).default("utf8");
const Base64 = z
  .string()
  .transform((text) => text.replace(/\s/g, ""))
  .pipe(z.base64("must be base64"));

/** Removes an argument and checks it. Null counts as left out. */
export function take<Value>(given: Arguments, name: string, schema: z.ZodType<Value>): Value {
  const value = JSON.parse(given.get(name)?.text ?? "null") ?? undefined;
  given.delete(name);
  const result = schema.safeParse(value);
  // Checked again under its name, for the API's own wording.
  return result.success
    ? result.data
    : (validate(z.object({ [name]: schema }), { [name]: value }, "body")[name] as Value);
}

function takeContent(given: Arguments): Buffer {
  const encoding = take(given, "encoding", Encoding);
  return Buffer.from(take(given, "content", encoding === "base64" ? Base64 : wellFormed), encoding);
}

function takeQueryValue(given: Arguments, name: string, { text }: RawJson): string {
  if (text.startsWith('"')) return take(given, name, wellFormed);
  given.delete(name);
  return text;
}

export function requestFor(
  operation: ToolOperation,
  all: Arguments,
  carrier: Pick<Incoming, "headers" | "signal">,
): Incoming {
  const given = new Map(all);
  const params: Incoming["params"] = {};
  const headers: Incoming["headers"] = {};
  const query: string[] = [];
  for (const name of PASSED_HEADERS) headers[name] = carrier.headers[name];
  let body = operation.body === "bytes" ? takeContent(given) : undefined;

  for (const [name, { place, field }] of operation.arguments) {
    if (place === "path") params[field] = encodeURIComponent(take(given, name, wellFormed));
    if (place === "header") headers[field] = take(given, name, wellFormed.optional());
  }
  // An unknown argument goes along too, for the route to refuse by name.
  for (const [name, value] of given) {
    if (operation.body === "json" && operation.arguments.get(name)?.place !== "query") continue;
    if (value.text === "null") given.delete(name);
    else
      query.push(
        [name.toWellFormed(), takeQueryValue(given, name, value)].map(encodeURIComponent).join("="),
      );
  }
  if (operation.body === "json") body = Buffer.from(stringifyJson(Object.fromEntries(given)));
  if (body) headers["content-length"] = String(body.length);

  return {
    method: operation.method,
    params,
    query: query.join("&"),
    headers,
    hasBody: body !== undefined,
    arrivedBody: () => body,
    stream: () => Readable.from(body?.length ? [body] : [], { objectMode: false }),
    signal: carrier.signal,
  };
}
