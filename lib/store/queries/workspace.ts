import { sql } from "drizzle-orm";
import { insertInto, query } from "@/lib/store/query";
import { type WorkspaceRow, workspace } from "@/lib/store/schema/workspace";
import type { WritableCell } from "@/lib/store/store";

/** One server holds one workspace. */
export const WORKSPACE_ID = 1;

const selectWorkspace = query<void, WorkspaceRow>(() => sql`select * from ${workspace}`);

const updateWorkspace = query<WorkspaceRow>(
  (p) => sql`
    update ${workspace} set plan = ${p.plan}, storage_cap_bytes = ${p.storage_cap_bytes},
      audit_retention_ms = ${p.audit_retention_ms}`,
);

export const workspaceCell: WritableCell<typeof WORKSPACE_ID, WorkspaceRow> = {
  name: "workspace",
  outlivesCommits: true,
  load: (tx) => tx.one(selectWorkspace, undefined),
  save: (tx, _id, row) => tx.run(updateWorkspace, row),
};

export const insertWorkspace = insertInto(workspace);
