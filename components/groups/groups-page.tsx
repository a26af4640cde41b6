"use client";

import { Box, Boxes } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { usePages } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { countOf, ListStatus } from "@/components/list/list-status";
import { NameSearch } from "@/components/list/name-search";
import { actionsColumn, type Column, createdColumn, RowLink, Table } from "@/components/list/table";
import { AccountOnly } from "@/components/shell/account-only";
import { NewButton } from "@/components/ui/dialog";
import { NameField } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { formatCount } from "@/components/ui/format";
import { PageHeader } from "@/components/ui/layout";
import { Menu } from "@/components/ui/menu";
import { Empty } from "@/components/ui/states";
import { useFilter } from "@/components/ui/url-state";
import type { GroupInfo } from "@/lib/workspace/schemas";
import { useGroupActions } from "./actions";
import { storageOf } from "./storage";

const PURPOSE = "A group holds one agent's primitives. An API key can be scoped to it.";

const COLUMNS: Column<GroupInfo>[] = [
  {
    header: "Name",
    className: "flex-1",
    cell: ({ name }) => (
      <>
        <Box className="text-muted" />
        <RowLink href={`/groups/${name}`}>{name}</RowLink>
      </>
    ),
  },
  {
    header: "Primitives",
    className: "w-16 justify-end text-muted tabular-nums",
    cell: (group) => formatCount(group.primitives),
  },
  {
    header: "Storage",
    className: "w-36 justify-end text-muted tabular-nums max-sm:hidden",
    cell: storageOf,
  },
  createdColumn(),
  actionsColumn((group) => <RowMenu group={group} />),
];

export function GroupsPage(): ReactNode {
  return (
    <AccountOnly>
      <PageHeader title="Groups">
        <NewGroupButton />
      </PageHeader>
      <GroupTable />
    </AccountOnly>
  );
}

function GroupTable(): ReactNode {
  const [search, setSearch] = useFilter("search");
  const request = { path: "/v1/groups", query: { search } };
  const list = usePages<GroupInfo>(request);
  return (
    <>
      <NameSearch value={search} onChange={setSearch} />
      <Table
        label="Groups"
        list={list}
        keyOf={({ name }) => name}
        columns={COLUMNS}
        onClearFilters={search !== "" && (() => setSearch(""))}
        empty={
          <Empty icon={Boxes} title="No groups yet" action={<NewGroupButton />}>
            {PURPOSE}
          </Empty>
        }
      />
      <ListStatus count={countOf(list, "group")} calls={{ "List these groups": request }} />
    </>
  );
}

function RowMenu({ group }: { group: GroupInfo }): ReactNode {
  return <Menu label={`Actions for ${group.name}`} items={Object.values(useGroupActions(group))} />;
}

function NewGroupButton(): ReactNode {
  const router = useRouter();
  const dialog = (
    <FormDialog
      title="New group"
      description={PURPOSE}
      submit="Create"
      action={async (body) => {
        const { name } = await api<GroupInfo>({ method: "POST", path: "/v1/groups", body });
        router.push(`/groups/${name}`);
      }}
    >
      <NameField placeholder="agent-42" />
    </FormDialog>
  );
  return <NewButton dialog={dialog}>New group</NewButton>;
}
