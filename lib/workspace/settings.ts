import { DEFAULT_AUDIT_RETENTION_MS, SECOND_MS } from "@/lib/core/limits";
import { WORKSPACE_ID, workspaceCell } from "@/lib/store/queries/workspace";
import type { Reader } from "@/lib/store/store";
import { recordAudit } from "./audit";
import { type Context, writeAs } from "./callers";
import { loadTotals, loadWorkspace, storageCap } from "./plans";
import type { UpdateWorkspace, WorkspaceInfo } from "./schemas";

async function describeWorkspace(tx: Reader): Promise<WorkspaceInfo> {
  const workspace = await loadWorkspace(tx);
  return {
    plan: workspace.plan,
    storage_cap_bytes: storageCap(workspace),
    audit_retention: workspace.audit_retention_ms / SECOND_MS,
    ...(await loadTotals(tx)),
  };
}

export function getWorkspace({ app }: Context): Promise<WorkspaceInfo> {
  return app.store.read(describeWorkspace);
}

export function updateWorkspace(ctx: Context, changes: UpdateWorkspace): Promise<WorkspaceInfo> {
  return writeAs(ctx, async (tx) => {
    const current = await loadWorkspace(tx);
    const {
      plan = current.plan,
      storage_cap_bytes = current.storage_cap_bytes,
      audit_retention = current.audit_retention_ms,
    } = changes;
    const audit_retention_ms = audit_retention ?? DEFAULT_AUDIT_RETENTION_MS;
    tx.stage(workspaceCell, WORKSPACE_ID, {
      ...current,
      plan,
      storage_cap_bytes,
      audit_retention_ms,
    });
    await recordAudit(tx, ctx, { targets: Object.keys(changes) });
    return describeWorkspace(tx);
  });
}
