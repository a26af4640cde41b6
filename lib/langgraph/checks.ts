import { invalid, wellFormed } from "@/lib/client/encode";
import { MAX_LANGGRAPH_VALUE_BYTES, MIB } from "@/lib/core/limits";

export function checkName(field: string, name: unknown): string {
  if (typeof name !== "string" && typeof name !== "number")
    throw invalid(field, "must be a string");
  return wellFormed(field, String(name));
}

/** Refuses at the write what no answer could carry back. */
export function checkSize(field: string, bytes: number): void {
  if (bytes <= MAX_LANGGRAPH_VALUE_BYTES) return;
  const limit = `${MAX_LANGGRAPH_VALUE_BYTES / MIB} MiB`;
  throw invalid(field, `is ${bytes} bytes when serialized, and the limit is ${limit}`);
}
