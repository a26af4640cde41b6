import type { UseQueryResult } from "@tanstack/react-query";
import { type Page, useApi } from "@/components/api/queries";
import { usePrimitive } from "@/components/primitive/context";
import type { SnapshotInfo } from "@/lib/primitives/schemas";

/** The open primitive's snapshots, newest first. Without a limit, all of them. */
export function useSnapshots(limit?: number): UseQueryResult<Page<SnapshotInfo>> {
  return useApi(usePrimitive().request("/snapshots", { query: { limit } }));
}

/** Its label, or else the random end of its id. */
export function snapshotName({ id, name }: Pick<SnapshotInfo, "id" | "name">): string {
  return name ?? `snapshot ${id.slice(-6)}`;
}
