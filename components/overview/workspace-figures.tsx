import type { ReactNode } from "react";
import { useApi } from "@/components/api/queries";
import { Figures } from "@/components/ui/facts";
import { formatBytes, formatCount } from "@/components/ui/format";
import type { UsageReport, WorkspaceInfo } from "@/lib/workspace/schemas";

export function WorkspaceFigures({ workspace }: { workspace: WorkspaceInfo }): ReactNode {
  const usage = useApi<UsageReport>({ path: "/v1/usage" }).data;
  return (
    <Figures
      items={{
        Groups: formatCount(workspace.groups),
        Primitives: formatCount(workspace.primitives),
        Storage: formatBytes(workspace.size_bytes),
        "Operations, 24 hours": usage && formatCount(usage.operations),
      }}
    />
  );
}
