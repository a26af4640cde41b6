import { createContext, use } from "react";
import { type ApiRequest, encodeSegment } from "@/components/api/request";
import { type Session, useSession } from "@/components/api/session";
import type { PrimitiveInfo } from "@/lib/primitives/schemas";

type RequestParts = Omit<ApiRequest, "path">;

/** A call on a primitive. `subpath` is what follows its id, such as `/keys`. */
export function primitiveRequest(id: string, subpath = "", parts?: RequestParts): ApiRequest {
  return { path: `/v1/primitives/${encodeSegment(id)}${subpath}`, ...parts };
}

export const OpenPrimitive = createContext<PrimitiveInfo | null>(null);

export interface PrimitiveScope extends Session {
  primitive: PrimitiveInfo;
  /** Builds a call on this primitive: `request("/keys", { query: { prefix } })`. */
  request: (subpath: string, parts?: RequestParts) => ApiRequest;
}

/** The primitive whose page is open. A pane builds every call, and checks every tool, with this. */
export function usePrimitive(): PrimitiveScope {
  const session = useSession();
  const primitive = use(OpenPrimitive);
  if (!primitive) throw new Error("usePrimitive needs a primitive's page around it");
  return {
    ...session,
    primitive,
    request: (subpath, parts) => primitiveRequest(primitive.id, subpath, parts),
  };
}
