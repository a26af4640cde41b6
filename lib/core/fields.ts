// The zod fields that requests share.
import ms from "ms";
import { z } from "zod";
import type { ErrorCode } from "./errors";
import {
  MAX_BATCH_ITEMS,
  MAX_KEY_BYTES,
  MAX_NAME_CHARS,
  MAX_TTL_MS,
  MIN_TTL_MS,
  SECOND_MS,
} from "./limits";
import { RawJson } from "./raw-json";

/** Fails the field being checked, with a code other than `invalid_request` if one is given. */
export function refuse(context: z.RefinementCtx, message: string, code?: ErrorCode): never {
  context.addIssue({ code: "custom", message, params: { code } });
  return z.NEVER;
}

export const name = z
  .string()
  .regex(
    new RegExp(`^[a-z0-9][a-z0-9._-]{0,${MAX_NAME_CHARS - 1}}$`),
    `must be 1 to ${MAX_NAME_CHARS} characters from a-z, 0-9, "-", "_" and ".", starting with a letter or digit`,
  );

export const timestamp = z.int().describe("Milliseconds since the Unix epoch.");

/** Most keys are like this, and need none of the checks. */
const PLAIN_KEY = /^\w[\w:@-]{0,199}$/;

function keyProblem(text: string): string | undefined {
  if (PLAIN_KEY.test(text)) return undefined;
  if (text === "") return "must not be empty";
  if (Buffer.byteLength(text) > MAX_KEY_BYTES) return `must be at most ${MAX_KEY_BYTES} bytes`;
  if (/\p{Cc}/u.test(text)) return "must not contain control characters";
  if (!text.isWellFormed()) return "must not contain a lone surrogate";
  if (text[0] === "/") return 'must not start with "/"';
  if (/(?:^|\/)\.\.?(?:\/|$)/.test(text)) return 'must not have a "." or ".." segment';
  return undefined;
}

/** A KV key, file path, object key or secret name. */
export const key = z.string().refine((text) => keyProblem(text) === undefined, {
  error: (issue) => keyProblem(issue.input as string),
});

/** A prefix or bound of keys. */
export const keyPart = z
  .string()
  .max(MAX_KEY_BYTES)
  .regex(/^\P{Cc}*$/u, "must not contain control characters");

export const ifVersion = z
  .int()
  .nonnegative()
  .describe("Write only if the item is at this version; 0 means that it must not exist.");

/** A number of seconds or text such as "15m", read as milliseconds. */
export function duration(minMs: number, maxMs: number): z.ZodType<number, string | number> {
  const form = 'must be a number of seconds, or a number with a unit such as "90s" or "2 days"';
  return z.union([z.number(), z.string().max(100)], form).transform((given, context) => {
    if (/[\d\s]M\s*$/.test(`${given}`)) {
      return refuse(context, '"M" could mean minutes or months; write "m" or "d"');
    }
    // `ms` takes a bare number as milliseconds, which is rarely what was meant.
    const hasUnit = typeof given === "string" && /[a-z]\s*$/i.test(given);
    const text = hasUnit ? ms(given.trim() as ms.StringValue) : undefined;
    const length = typeof given === "number" ? given * SECOND_MS : text;
    if (length === undefined) return refuse(context, form);
    if (length < minMs || length > maxMs) {
      return refuse(context, `must be from ${inWords(minMs)} to ${inWords(maxMs)}`);
    }
    return Math.round(length);
  });
}

function inWords(lengthMs: number): string {
  return ms(lengthMs, { long: true });
}

export const ttl = duration(MIN_TTL_MS, MAX_TTL_MS);

export function batchOf<Item extends z.ZodType>(
  item: Item,
): z.ZodType<z.output<Item>[], z.input<Item>[]> {
  const size = `must hold 1 to ${MAX_BATCH_ITEMS} items`;
  // The length comes first, so that an oversized list is refused without checking its items.
  const sized = z.array(z.any()).min(1, size).max(MAX_BATCH_ITEMS, size);
  return sized.pipe(z.array(item));
}

/** Marks the schemas of fields that the body reader leaves as text. */
export const rawJsonFields = z.registry<{ maxChars: number }>();

/**
 * Any JSON value, exact. Every member with this field's name is read that way, anywhere in the
 * body. Reading stops with a 413 past `maxChars`; an exact limit in bytes is the caller's to check.
 */
export function rawJson(maxChars: number): z.ZodType<RawJson, RawJson> {
  const schema = z.custom<RawJson>((value) => value instanceof RawJson, "is required");
  rawJsonFields.add(schema, { maxChars });
  return schema;
}

/** A query parameter that is on for `1`, `true`, `yes` or nothing. */
export const flag = z
  .string()
  .transform((text) => /^(?:1|true|yes|)$/i.test(text))
  .default(false)
  .meta({ type: "boolean" });

/** A whole number in a query. */
export const queryInteger = z
  .string()
  .regex(/^-?\d+$/, "must be a whole number")
  .transform(Number)
  .meta({ type: "integer" });

/** A point in time, in a body or a query, read as milliseconds. */
export const moment = z
  .union(
    [
      z.int(),
      queryInteger,
      z
        .union([z.iso.datetime({ offset: true }), z.iso.date()])
        .transform((text) => Date.parse(text)),
    ],
    "must be milliseconds since the Unix epoch, or an ISO 8601 time with its zone",
  )
  .refine((time) => !Number.isNaN(new Date(time).getTime()), "is too far from the present");
