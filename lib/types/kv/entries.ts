import { ApiError, quote } from "@/lib/core/errors";
import { RawJson } from "@/lib/core/raw-json";
import type { Item, ItemContent } from "@/lib/primitives/items";
import type { KvEntry } from "./schemas";

/** An item's body is its JSON text or its bytes, and its `attrs` say which. */
export type Encoding = KvEntry["encoding"];

export function contentOf(
  key: string,
  body: string | Buffer,
  expires_at: number | null,
): ItemContent<Encoding> {
  const size = Buffer.byteLength(key) + Buffer.byteLength(body);
  return { size, expires_at, attrs: typeof body === "string" ? "json" : "bytes", body };
}

/** It has a value only if the item was read with its body. */
export function describeEntry(item: Item<Encoding>): KvEntry {
  const { key, body, attrs: encoding, version, expires_at, created_at, updated_at } = item;
  const json = Buffer.isBuffer(body) ? `"${body.toString("base64")}"` : body;
  const value = json === null ? undefined : new RawJson(json);
  return { key, value, encoding, version, expires_at, created_at, updated_at };
}

export function noSuchKey(key: string): ApiError {
  return new ApiError("not_found", `key ${quote(key)} does not exist`);
}
