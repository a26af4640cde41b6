import { type ApiRequest, api, encodeSegment } from "@/components/api/request";
import { usePrimitive } from "@/components/primitive/context";
import type { ObjectInfo, ObjectPage } from "@/lib/types/storage/schemas";

interface ObjectCalls {
  /** The call that reads an object. */
  object: (key: string) => ApiRequest;
  put: (key: string, replace: boolean) => ApiRequest;
  find: (key: string, signal?: AbortSignal) => Promise<ObjectInfo | null>;
}

export function useObjectCalls(): ObjectCalls {
  const { request } = usePrimitive();
  const object = (key: string): ApiRequest => request(`/objects/${encodeSegment(key)}`);
  return {
    object,
    put: (key, replace) => ({
      ...object(key),
      method: "PUT",
      headers: replace ? undefined : { "If-None-Match": "*" },
    }),
    // A key sorts before all the others that it is a prefix of.
    async find(key, signal) {
      const page = await api<ObjectPage>(
        request("/objects", { query: { prefix: key, limit: 1 } }),
        signal,
      );
      return page.data.find((info) => info.key === key) ?? null;
    },
  };
}
