import { GitFork, Pause, Shapes } from "lucide-react";
import type { ReactNode } from "react";
import { usePages } from "@/components/api/queries";
import { countOf, ListStatus } from "@/components/list/list-status";
import { NameSearch } from "@/components/list/name-search";
import { actionsColumn, createdColumn, RowLink, Table } from "@/components/list/table";
import { Badge } from "@/components/ui/badge";
import { Select } from "@/components/ui/fields";
import { formatBytes } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { Menu } from "@/components/ui/menu";
import { Empty } from "@/components/ui/states";
import { useFilter } from "@/components/ui/url-state";
import { MAX_PRIMITIVES_PAGE_ITEMS } from "@/lib/core/limits";
import type { PrimitiveInfo } from "@/lib/primitives/schemas";
import { usePrimitiveActions } from "./actions";
import { NewPrimitiveButton } from "./new-primitive";
import { TYPE_NAMES, TYPES, TypeIcon } from "./types";

/** The primitives of one group, or of all that the key reaches. */
export function PrimitiveTable({ group }: { group?: string }): ReactNode {
  const [search, setSearch] = useFilter("search");
  const [type, setType] = useFilter("type");
  const request = {
    path: "/v1/primitives",
    query: { group, type, search, limit: MAX_PRIMITIVES_PAGE_ITEMS },
  };
  const list = usePages<PrimitiveInfo>(request);
  return (
    <>
      <NameSearch value={search} onChange={setSearch}>
        <Select
          aria-label="Type"
          options={[
            ["", "All types"],
            ...TYPE_NAMES.map((each) => [each, TYPES[each].label] as const),
          ]}
          value={type}
          onChange={setType}
        />
      </NameSearch>
      <Table
        label="Primitives"
        list={list}
        keyOf={({ id }) => id}
        columns={[
          { header: "Name", className: "flex-2", cell: (row) => <Name primitive={row} /> },
          {
            header: "Type",
            className: "w-24 text-muted max-sm:hidden",
            cell: (row) => TYPES[row.type].label,
          },
          !group && {
            header: "Group",
            className: "flex-1 text-muted",
            cell: (row) => (
              <Link href={`/groups/${row.group}`} className="relative truncate hover:underline">
                {row.group}
              </Link>
            ),
          },
          {
            header: "Size",
            className: "w-20 justify-end text-muted tabular-nums max-sm:hidden",
            cell: (row) => formatBytes(row.size_bytes),
          },
          createdColumn(),
          actionsColumn((row: PrimitiveInfo) => <RowMenu primitive={row} />),
        ]}
        onClearFilters={Boolean(search || type) && (() => [setSearch(""), setType("")])}
        empty={
          <Empty
            icon={Shapes}
            title="No primitives yet"
            action={<NewPrimitiveButton group={group} />}
          >
            A primitive is one store for an agent. Each can be snapshotted, restored and forked.
          </Empty>
        }
      />
      <ListStatus count={countOf(list, "primitive")} calls={{ "List these primitives": request }} />
    </>
  );
}

function Name({ primitive }: { primitive: PrimitiveInfo }): ReactNode {
  return (
    <>
      <TypeIcon type={primitive.type} />
      <RowLink href={`/primitives/${primitive.id}`}>{primitive.name}</RowLink>
      {primitive.forked_from && (
        <Badge>
          <GitFork /> Fork
        </Badge>
      )}
      {primitive.paused && (
        <Badge tone="warning">
          <Pause /> Paused
        </Badge>
      )}
    </>
  );
}

function RowMenu({ primitive }: { primitive: PrimitiveInfo }): ReactNode {
  const items = Object.values(usePrimitiveActions(primitive));
  return <Menu label={`Actions for ${primitive.name}`} items={items} />;
}
