import { type ApiRequest, encodeSegment } from "@/components/api/request";
import { usePrimitive } from "@/components/primitive/context";

/** The call that reads a memory. Spread it to make the others. */
export function useMemoryRequest(id: string): ApiRequest {
  return usePrimitive().request(`/memories/${encodeSegment(id)}`, { exact: ["metadata"] });
}
