"use client";

import { Box, Boxes, Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { usePages } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { AccountOnly } from "@/components/shell/account-only";
import { CurlButton } from "@/components/ui/curl";
import { DialogButton } from "@/components/ui/dialog";
import { NameField, SearchInput } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { formatCount } from "@/components/ui/format";
import { PageHeader, Toolbar } from "@/components/ui/layout";
import { Menu } from "@/components/ui/menu";
import { Empty, ListStates } from "@/components/ui/states";
import { actionsColumn, type Column, createdColumn, RowLink, Table } from "@/components/ui/table";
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
      <Toolbar>
        <SearchInput
          label="Search by name"
          value={search}
          onChange={setSearch}
          className="max-w-72"
        />
        <CurlButton className="ml-auto" calls={{ "List these groups": request }} />
      </Toolbar>
      <ListStates
        list={list}
        onClearFilters={search !== "" && (() => setSearch(""))}
        empty={
          <Empty icon={Boxes} title="No groups yet" action={<NewGroupButton />}>
            {PURPOSE}
          </Empty>
        }
      >
        <Table label="Groups" list={list} keyOf={({ name }) => name} columns={COLUMNS} />
      </ListStates>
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
  return (
    <DialogButton variant="primary" icon={Plus} dialog={dialog}>
      New group
    </DialogButton>
  );
}
