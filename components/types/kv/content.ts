import { fromUint8Array, toUint8Array } from "js-base64";
import type { Bytes } from "@/components/content/bytes";
import { formatJson, toRawJson } from "@/components/editing/json-text";
import { formatBytes } from "@/components/ui/format";
import type { RawJson } from "@/lib/core/json";
import { MAX_KV_VALUE_BYTES } from "@/lib/core/limits";
import type { KvEntry } from "@/lib/types/kv/schemas";

/** A value as it is edited: JSON as text, or bytes. */
export type Content = string | Bytes;

export function contentOf({ encoding, value }: KvEntry): Content {
  const text = value?.text ?? "";
  return encoding === "json" ? formatJson(text) : (toUint8Array(JSON.parse(text)) as Bytes);
}

/** The fields of a set that carry a value. Throws if it is text that is not JSON. */
export function valueFields(content: Content): { value: RawJson | string; encoding?: "bytes" } {
  return typeof content === "string"
    ? { value: toRawJson(content) }
    : { value: fromUint8Array(content), encoding: "bytes" };
}

export function isSameValue(a: KvEntry, b: KvEntry): boolean {
  return a.encoding === b.encoding && a.value?.text === b.value?.text;
}

/** Refuses a file that is too large before reading any of it. */
export async function readValueFile(file: File): Promise<Bytes> {
  if (file.size > MAX_KV_VALUE_BYTES) {
    const limit = formatBytes(MAX_KV_VALUE_BYTES);
    throw new Error(`${file.name} is ${formatBytes(file.size)}. A value holds at most ${limit}.`);
  }
  return new Uint8Array(await file.arrayBuffer());
}
