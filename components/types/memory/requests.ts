import { type ApiRequest, encodeSegment } from "@/components/api/request";
import { usePrimitive } from "@/components/primitive/context";

/** The call that reads a memory. Spread it to make the others. */
export function useMemoryRequest(id: string): ApiRequest {
  return usePrimitive().request(`/memories/${encodeSegment(id)}`, { exact: ["metadata"] });
}

/** A write to show as curl, if the signed-in key may make it. */
export function useExampleRemember(): ApiRequest | false {
  const { request, can } = usePrimitive();
  const body = { memories: [{ text: "Ana prefers window seats" }] };
  return can("memory_remember") && request("/memories", { method: "POST", body });
}
