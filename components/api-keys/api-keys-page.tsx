"use client";

import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { usePages } from "@/components/api/queries";
import { useSession } from "@/components/api/session";
import { FilterChip } from "@/components/list/filter-chip";
import { countOf, ListStatus } from "@/components/list/list-status";
import { NameSearch } from "@/components/list/name-search";
import { actionsColumn, type Column, Table } from "@/components/list/table";
import { AccountOnly } from "@/components/shell/account-only";
import { Badge } from "@/components/ui/badge";
import { NewButton, useDialog } from "@/components/ui/dialog";
import { plural } from "@/components/ui/format";
import { PageHeader } from "@/components/ui/layout";
import { Empty } from "@/components/ui/states";
import { Ago, Countdown } from "@/components/ui/time";
import { useFilter } from "@/components/ui/url-state";
import type { ApiKeyInfo } from "@/lib/workspace/schemas";
import { KeyMenu } from "./key-menu";
import { KeyReadyDialog } from "./key-ready-dialog";
import { NewApiKeyDialog } from "./new-api-key-dialog";

const COLUMNS: Column<ApiKeyInfo>[] = [
  { header: "Name", className: "flex-2", cell: (key) => <Name apiKey={key} /> },
  {
    header: "Starts with",
    className: "w-28 text-muted max-xl:hidden",
    cell: ({ prefix }) => <code className="truncate text-xs">{prefix}</code>,
  },
  {
    header: "Reach",
    className: "flex-1",
    cell: ({ group }) =>
      group === null ? <Badge>Workspace</Badge> : <span className="truncate">{group}</span>,
  },
  {
    header: "Tools",
    className: "w-16 text-muted max-sm:hidden",
    cell: ({ tools }) =>
      tools === null ? "All" : <span title={tools.join(", ")}>{plural(tools.length, "tool")}</span>,
  },
  {
    header: "Expires",
    className: "w-18 text-muted max-md:hidden",
    cell: ({ expires_at }) => <Countdown to={expires_at} />,
  },
  {
    header: "Last used",
    className: "w-18 text-muted max-md:hidden",
    cell: ({ last_used_at }) => (last_used_at === null ? "never" : <Ago at={last_used_at} />),
  },
  actionsColumn((key) => <KeyMenu apiKey={key} />),
];

export function ApiKeysPage(): ReactNode {
  return (
    <AccountOnly>
      <ApiKeys />
    </AccountOnly>
  );
}

function ApiKeys(): ReactNode {
  const [group, setGroup] = useFilter("group");
  const [search, setSearch] = useFilter("search");
  const request = { path: "/v1/api-keys", query: { group, search } };
  const list = usePages<ApiKeyInfo>(request);
  const [secret, show] = useDialog();
  const dialog = (
    <NewApiKeyDialog
      group={group || undefined}
      onCreated={(created) => show(<KeyReadyDialog created={created} />)}
    />
  );
  return (
    <>
      <PageHeader title="API keys">
        <NewButton dialog={dialog}>New API key</NewButton>
      </PageHeader>
      <NameSearch value={search} onChange={setSearch}>
        <FilterChip name="group" value={group} onRemove={() => setGroup("")} />
      </NameSearch>
      <Table
        label="API keys"
        list={list}
        keyOf={({ id }) => id}
        columns={COLUMNS}
        onClearFilters={search !== "" && (() => setSearch(""))}
        empty={
          <Empty icon={KeyRound} title="No API keys yet">
            Give each agent a key of its own, with only the tools that it needs.
          </Empty>
        }
      />
      <ListStatus count={countOf(list, "key")} calls={{ "List these keys": request }} />
      {secret}
    </>
  );
}

function Name({ apiKey: { id, name, disabled } }: { apiKey: ApiKeyInfo }): ReactNode {
  return (
    <>
      <KeyRound className="text-muted" />
      <span className="truncate font-medium">{name}</span>
      {useSession().me.id === id && <Badge tone="accent">You</Badge>}
      {disabled && <Badge tone="warning">Disabled</Badge>}
    </>
  );
}
