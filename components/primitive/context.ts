import { createContext, use } from "react";
import { type ApiRequest, encodeSegment, urlOf } from "@/components/api/request";
import { type Session, useSession } from "@/components/api/session";
import type { PrimitiveInfo } from "@/lib/primitives/schemas";

type RequestParts = Omit<ApiRequest, "path">;

/** A call on a primitive. `subpath` is what follows its id, such as `/keys`. */
export function primitiveRequest(id: string, subpath = "", parts?: RequestParts): ApiRequest {
  return { path: `/v1/primitives/${encodeSegment(id)}${subpath}`, ...parts };
}

export const OpenPrimitive = createContext<PrimitiveInfo | null>(null);

/** The id of the snapshot that a data pane is showing. */
export const OpenSnapshot = createContext<string | undefined>(undefined);

export interface PrimitiveScope extends Session {
  primitive: PrimitiveInfo;
  /** Set in the past. Every call then carries it, so the server refuses any write. */
  snapshot: string | undefined;
  /** Builds a call on this primitive: `request("/keys", { query: { prefix } })`. */
  request: (subpath: string, parts?: RequestParts) => ApiRequest;
}

/** The primitive whose page is open. A pane builds every call, and checks every tool, with this. */
export function usePrimitive(): PrimitiveScope {
  const session = useSession();
  const primitive = use(OpenPrimitive);
  const snapshot = use(OpenSnapshot);
  if (!primitive) throw new Error("usePrimitive needs a primitive's page around it");
  return {
    ...session,
    primitive,
    snapshot,
    request: (subpath, parts) =>
      primitiveRequest(
        primitive.id,
        subpath,
        snapshot ? { ...parts, query: { ...parts?.query, snapshot } } : parts,
      ),
  };
}

/** The address of the open primitive's data pane, which stays at the snapshot if one is open. */
export function usePaneHref(): (query?: Record<string, string>) => string {
  const { primitive, snapshot } = usePrimitive();
  return (query) => urlOf({ path: `/primitives/${primitive.id}`, query: { ...query, snapshot } });
}
