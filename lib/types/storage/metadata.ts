// Metadata travels in X-Meta-* headers, whose bytes Node gives and takes as Latin-1.
import { isUtf8 } from "node:buffer";
import { validateHeaderName, validateHeaderValue } from "node:http";
import { ApiError } from "@/lib/core/errors";
import { MAX_OBJECT_METADATA_BYTES } from "@/lib/core/limits";
import type { ObjectInfo } from "./schemas";

const PREFIX = "x-meta-";

type Metadata = ObjectInfo["metadata"];

export function metadataBytes(metadata: Metadata): number {
  return Buffer.byteLength(Object.entries(metadata).flat().join(""));
}

/** curl sends UTF-8, and browsers send Latin-1. */
function headerText(value: string): string {
  const bytes = Buffer.from(value, "latin1");
  return isUtf8(bytes) ? bytes.toString() : value;
}

export function metadataFrom(headers: Record<string, string | undefined>): Metadata {
  const metadata = Object.fromEntries(
    Object.entries(headers)
      .filter(([name]) => name.startsWith(PREFIX))
      .map(([name, value = ""]) => [name.slice(PREFIX.length), headerText(value)]),
  );
  if (metadataBytes(metadata) <= MAX_OBJECT_METADATA_BYTES) return metadata;
  throw new ApiError(
    "payload_too_large",
    `X-Meta-*: names and values must be at most ${MAX_OBJECT_METADATA_BYTES} bytes in all`,
  );
}

export function metadataHeaders(metadata: Metadata): Record<string, string> {
  return Object.fromEntries(
    Object.entries(metadata).map(([name, value]) => [
      PREFIX + name,
      Buffer.from(value).toString("latin1"),
    ]),
  );
}

/** Metadata from elsewhere, if an upload could have set it. Throws otherwise. */
export function checkedMetadata(metadata: Metadata): Metadata {
  const headers = Object.entries(metadataHeaders(metadata));
  for (const [name, value] of headers) {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  }
  return metadataFrom(
    Object.fromEntries(headers.map(([name, value]) => [name.toLowerCase(), value])),
  );
}
