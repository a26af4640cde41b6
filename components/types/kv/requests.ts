import { type ApiRequest, encodeSegment } from "@/components/api/request";
import { usePrimitive } from "@/components/primitive/context";

/** The call that reads a key. Spread it to make the others. Its path also names the key's draft. */
export function useKeyRequest(): (key: string) => ApiRequest {
  const { request } = usePrimitive();
  return (key) => request(`/keys/${encodeSegment(key)}`, { exact: ["value"] });
}

/** A write to show as curl, if the signed-in key may make it. */
export function useExampleSet(): ApiRequest | false {
  const { request, can } = usePrimitive();
  const body = { value: { from: "curl" } };
  return can("kv_set") && request("/keys/hello", { method: "PUT", body });
}
