import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { usePages } from "@/components/api/queries";
import { AuditTable } from "@/components/audit/audit-table";
import { ListStates } from "@/components/list/list-states";
import { LinkButton } from "@/components/ui/button";
import { Card } from "@/components/ui/layout";
import { Empty } from "@/components/ui/states";
import type { AuditEntry } from "@/lib/workspace/schemas";

export function RecentActivity(): ReactNode {
  const list = usePages<AuditEntry>({ path: "/v1/audit", query: { limit: 8 } });
  return (
    <Card
      title="Recent activity"
      actions={<LinkButton href="/audit">Open the audit log</LinkButton>}
      className="overflow-hidden rounded-b-lg p-0 [&_tbody_tr:last-child]:border-b-0"
    >
      <ListStates list={list} empty={<Empty icon={ScrollText} title="Nothing has changed yet" />}>
        <AuditTable list={{ items: list.items }} />
      </ListStates>
    </Card>
  );
}
