import type { ReactNode } from "react";
import { useApi } from "@/components/api/queries";
import type { Usage, Workspace } from "@/components/api/shapes";
import { formatBytes, formatCount } from "@/components/ui/format";
import { Figures } from "@/components/ui/layout";

export function WorkspaceFigures({ workspace }: { workspace: Workspace }): ReactNode {
  const usage = useApi<Usage>({ path: "/v1/usage" }).data;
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
