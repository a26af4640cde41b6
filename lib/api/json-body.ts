import type { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import type { z } from "zod";
import { ApiError } from "@/lib/core/errors";
import { rawJsonFields } from "@/lib/core/fields";
import { JsonReader } from "@/lib/core/json-reader";
import { MIB } from "@/lib/core/limits";
import type { Incoming } from "./definition";

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** The members of a body that stay text, and how long the longest may be. */
export interface RawFields {
  names: Set<string>;
  maxChars: number;
}

export function findRawFields(body: z.ZodType): RawFields {
  const found: RawFields = { names: new Set(), maxChars: 0 };
  function visit(schema: z.ZodType, name: string): void {
    const raw = rawJsonFields.get(schema);
    if (raw) {
      found.names.add(name);
      found.maxChars = Math.max(found.maxChars, raw.maxChars);
    }
    const { shape = {}, options = [], ...parts } = schema.def as unknown as SchemaParts;
    for (const [field, child] of Object.entries(shape)) visit(child, field);
    for (const child of [...options, parts.element, parts.innerType, parts.in, parts.out]) {
      if (child) visit(child, name);
    }
  }
  visit(body, "");
  return found;
}

interface SchemaParts extends Partial<Record<"element" | "innerType" | "in" | "out", z.ZodType>> {
  shape?: Record<string, z.ZodType>;
  options?: z.ZodType[];
}

function tooLarge(maxBytes: number): ApiError {
  return new ApiError("payload_too_large", `body: must be at most ${maxBytes / MIB} MiB`);
}

/** By events: iterating a stream costs more than the rest of a small request. */
function collect(stream: Readable, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    stream.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= maxBytes) chunks.push(chunk);
      else if (chunks.splice(0).length > 0) reject(tooLarge(maxBytes));
    });
    stream.on("end", () =>
      resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks)),
    );
    stream.on("error", () => reject(new ApiError("invalid_request", "body: the upload broke off")));
  });
}

function decode(bytes: Buffer): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new ApiError("invalid_request", "body: must be UTF-8");
  }
}

export async function readJsonBody(
  request: Incoming,
  raw: RawFields,
  maxBytes: number,
): Promise<unknown> {
  if (Number(request.headers["content-length"]) > maxBytes) throw tooLarge(maxBytes);
  const text = decode(request.arrivedBody?.() ?? (await collect(request.stream(), maxBytes)));
  if (!/\S/.test(text)) return {};
  const steps = new JsonReader(text, raw.names, raw.maxChars).read();
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    await setImmediate();
  }
}
