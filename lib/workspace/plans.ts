import { ApiError } from "@/lib/core/errors";
import { STARTER_MAX_PRIMITIVES, STARTER_STORAGE_CAP_BYTES } from "@/lib/core/limits";
import { selectWorkspaceTotals, type WorkspaceTotals } from "@/lib/store/queries/groups";
import { WORKSPACE_ID, workspaceCell } from "@/lib/store/queries/workspace";
import type { GroupRow, WorkspaceRow } from "@/lib/store/schema/workspace";
import type { Reader } from "@/lib/store/store";

/** What the starter plan lacks. */
export type PlanFeature = "snapshots" | "forks" | "the audit log";

/** How many bytes a group may still add, and whose limit that is. */
export interface Room {
  bytes: number;
  refusal(): ApiError;
}

export function loadWorkspace(tx: Reader): Promise<WorkspaceRow> {
  return tx.load(workspaceCell, WORKSPACE_ID) as Promise<WorkspaceRow>;
}

export function loadTotals(tx: Reader): Promise<WorkspaceTotals> {
  return tx.one(selectWorkspaceTotals, undefined) as Promise<WorkspaceTotals>;
}

export function storageCap(workspace: WorkspaceRow): number {
  return workspace.storage_cap_bytes ?? STARTER_STORAGE_CAP_BYTES;
}

export async function requireFeature(tx: Reader, feature: PlanFeature): Promise<void> {
  if ((await loadWorkspace(tx)).plan !== "starter") return;
  throw new ApiError("plan_limit", `the starter plan does not include ${feature}`, { status: 403 });
}

export async function requireRoomForPrimitive(tx: Reader): Promise<void> {
  if ((await loadWorkspace(tx)).plan !== "starter") return;
  if ((await loadTotals(tx)).primitives < STARTER_MAX_PRIMITIVES) return;
  throw new ApiError("plan_limit", `the starter plan allows ${STARTER_MAX_PRIMITIVES} primitives`);
}

/** The storage limits that apply to a group; usually none. */
export async function loadRoom(tx: Reader, group: GroupRow): Promise<Room[]> {
  const limits: Room[] = [];
  const workspace = await loadWorkspace(tx);
  if (workspace.plan === "starter") {
    const cap = storageCap(workspace);
    limits.push({
      bytes: cap - (await loadTotals(tx)).size_bytes,
      refusal: () =>
        new ApiError("plan_limit", `the starter plan's storage cap of ${cap} bytes leaves no room`),
    });
  }
  if (group.max_bytes !== null) {
    limits.push({
      bytes: group.max_bytes - group.size_bytes,
      refusal: () =>
        new ApiError(
          "quota_exceeded",
          `the max_bytes of group "${group.name}", ${group.max_bytes}, leaves no room`,
        ),
    });
  }
  return limits;
}

/** Refuses to store anything at a limit, and to grow past one. */
export function requireRoom(limits: readonly Room[], growth: number): void {
  const reached = limits.find(({ bytes }) => bytes <= 0 || growth > bytes);
  if (reached) throw reached.refusal();
}
