import type { UseQueryResult } from "@tanstack/react-query";
import { type Page, useApi } from "@/components/api/queries";
import { usePrimitive } from "@/components/primitive/context";
import type { SnapshotInfo } from "@/lib/primitives/schemas";

/** All of the open primitive's snapshots, newest first. */
export function useSnapshots(): UseQueryResult<Page<SnapshotInfo>> {
  return useApi(usePrimitive().request("/snapshots"));
}

/** Its label, or else the random end of its id. */
export function snapshotName({ id, name }: SnapshotInfo): string {
  return name ?? `snapshot ${id.slice(-6)}`;
}
