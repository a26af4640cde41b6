import { setImmediate } from "node:timers/promises";
import type { z } from "zod";
import { rawJsonFields } from "@/lib/core/fields";
import { JsonReader, type RawNames } from "@/lib/core/json-reader";
import { bodyText } from "./body-text";
import type { Incoming } from "./definition";

/** The members of a body that stay text, and how long the longest may be. */
export interface RawFields {
  names: RawNames;
  maxChars: number;
}

export function findRawFields(body: z.ZodType): RawFields {
  const found = { names: new Set<string>(), maxChars: 0 };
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

export async function readJsonBody(
  request: Incoming,
  raw: RawFields,
  maxBytes: number,
): Promise<unknown> {
  const text = await bodyText(request, maxBytes);
  if (!/\S/.test(text)) return {};
  const steps = new JsonReader(text, raw.names, raw.maxChars).read();
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    await setImmediate();
  }
}
