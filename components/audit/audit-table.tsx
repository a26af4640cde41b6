import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { actionsColumn, Table } from "@/components/list/table";
import type { RowSource } from "@/components/list/use-rows";
import { Badge } from "@/components/ui/badge";
import { CopyBlock } from "@/components/ui/copy";
import { Dialog, DialogButton } from "@/components/ui/dialog";
import { formatDateTime } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { Ago } from "@/components/ui/time";
import type { AuditEntry } from "@/lib/workspace/schemas";

interface Props {
  list: RowSource<AuditEntry>;
  ofOnePrimitive?: boolean;
}

export function AuditTable({ list, ofOnePrimitive }: Props): ReactNode {
  return (
    <Table
      label="Audit entries"
      list={list}
      keyOf={({ id }) => id}
      columns={[
        { header: "When", className: "w-16 text-muted", cell: ({ at }) => <Ago at={at} /> },
        {
          header: "Action",
          className: "flex-1 sm:max-w-52",
          cell: ({ action, status }) => (
            <>
              <code className="truncate text-xs">{action}</code>
              {status >= 400 && <Badge tone="danger">Refused</Badge>}
            </>
          ),
        },
        !ofOnePrimitive && {
          header: "Where",
          className: "flex-1 max-md:hidden",
          cell: (entry) => <Place entry={entry} />,
        },
        {
          header: "Targets",
          className: "flex-1 max-sm:hidden",
          cell: ({ targets }) => (
            <>
              <code className="truncate text-xs">{targets[0]}</code>
              {targets.length > 1 && <Badge>+{targets.length - 1}</Badge>}
            </>
          ),
        },
        {
          header: "Actor",
          className: "w-28 text-muted max-sm:hidden",
          cell: ({ actor }) => <span className="truncate">{actor.name}</span>,
        },
        actionsColumn((entry: AuditEntry) => (
          <DialogButton
            variant="ghost"
            icon={ChevronRight}
            label={`Details of ${entry.action}`}
            dialog={<Details entry={entry} />}
          />
        )),
      ]}
    />
  );
}

function Place({ entry: { group, primitive, primitive_name } }: { entry: AuditEntry }): ReactNode {
  if (!primitive) return <span className="truncate text-muted">{group}</span>;
  return (
    <Link href={`/primitives/${primitive}`} className="truncate hover:underline">
      <span className="text-muted">{group} / </span>
      {primitive_name}
    </Link>
  );
}

function Details({ entry }: { entry: AuditEntry }): ReactNode {
  return (
    <Dialog
      title={entry.action}
      description={`${formatDateTime(entry.at)}, by ${entry.actor.name}`}
    >
      <CopyBlock label="entry" text={JSON.stringify(entry, null, 2)} />
    </Dialog>
  );
}
