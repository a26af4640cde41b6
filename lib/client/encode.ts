// A call's values as the parts of an HTTP request.
import { PrimitivesError } from "./errors";
import type { JsonCodec } from "./json";
import type { Content } from "./operations";

export const utf8: TextEncoder = new TextEncoder();

export function invalid(field: string, problem: string): PrimitivesError {
  return new PrimitivesError("invalid_request", `${field}: ${problem}`, 400);
}

/** UTF-8 cannot hold a lone surrogate, so two names with one could become the same. */
export function wellFormed(field: string, text: string): string {
  if (!text.isWellFormed()) throw invalid(field, "must not contain a lone surrogate");
  return text;
}

function percentEncode(field: string, text: string): string {
  return encodeURIComponent(wellFormed(field, text));
}

export function pathOf(template: string, params: Record<string, unknown>): string {
  return template.replace(/\{(\w+)\}/g, (_, field: string) => {
    const value = params[field];
    if (typeof value !== "string") throw invalid(field, "must be a string");
    // On the way, a URL with any of these could become that of the parent, and delete it instead.
    if (value === "") throw invalid(field, "must not be empty");
    if (value === "." || value === "..")
      throw invalid(field, 'must not have a "." or ".." segment');
    return percentEncode(field, value);
  });
}

export function queryOf(input: object, json: JsonCodec): string {
  let query = "";
  for (const [field, value] of Object.entries(input)) {
    if (value === undefined || value === null) continue;
    const text =
      typeof value === "object" ? (value.toJSON?.() ?? json.stringify(value)) : String(value);
    query += `${query ? "&" : "?"}${percentEncode(field, field)}=${percentEncode(field, text)}`;
  }
  return query;
}

/** A header carries bytes, which both transports take as Latin-1 text. */
export function headerValue(name: string, text: string): string {
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw invalid(name, "is not a valid name for a header");
  if (/^[ -~]*$/.test(text)) return text;
  if (/\p{Cc}/u.test(text)) throw invalid(name, "must not contain control characters");
  return Array.from(utf8.encode(text), (byte) => String.fromCharCode(byte)).join("");
}

/** Only content that is held whole can be sent a second time. */
export function isRepeatable(content: Content | undefined): boolean {
  return (
    content === undefined ||
    typeof content === "string" ||
    content instanceof Uint8Array ||
    content instanceof Blob
  );
}

/** `onFailure` hears of an error in the content's own source, which is not the network's. */
export function bodyOf(
  content: Content,
  onFailure: (error: unknown) => void,
): Uint8Array | AsyncIterable<Uint8Array> {
  if (typeof content === "string") return utf8.encode(content);
  if (content instanceof Uint8Array) return content;
  const source = (content instanceof Blob ? content.stream() : content) as AsyncIterable<
    Uint8Array | string
  >;
  if (!(Symbol.asyncIterator in Object(source)))
    throw invalid("content", "must be text, bytes, a Blob or a stream");
  // A Node stream can fail before it is first read, which would otherwise end the process.
  (source as Partial<NodeJS.EventEmitter>).on?.("error", onFailure);
  return (async function* () {
    try {
      for await (const chunk of source)
        yield typeof chunk === "string" ? utf8.encode(chunk) : chunk;
    } catch (error) {
      onFailure(error);
      throw error;
    }
  })();
}
