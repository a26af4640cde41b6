import { useApi } from "@/components/api/queries";
import type { PrimitiveStats } from "@/lib/primitives/schemas";
import { usePrimitive } from "./context";
import { TYPES } from "./types";
/** How many items the open primitive holds, for a list that has not loaded them all. */
export function useItemCount(enabled = true): number | undefined {
  const { primitive, request, can } = usePrimitive();
  const isRead = enabled && can(TYPES[primitive.type].readTool);
  const stats = useApi<PrimitiveStats>(request("/stats"), { enabled: isRead });
  return isRead ? stats.data?.items : undefined;
}
