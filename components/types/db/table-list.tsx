import { Eye, Table2, TextSearch } from "lucide-react";
import type { ReactNode } from "react";
import { ListSearch } from "@/components/list/list-search";
import { countOf, ListStatus } from "@/components/list/list-status";
import { RowName } from "@/components/list/row-parts";
import { VirtualList } from "@/components/list/virtual-list";
import { useFilter } from "@/components/ui/url-state";
import type { TableInfo } from "@/lib/types/db/schemas";
import { useDatabase } from "./requests";

const ICONS = { table: Table2, view: Eye, virtual: TextSearch };

interface Props {
  tables: TableInfo[];
  selected: string | null;
  onOpen: (name: string) => unknown;
}

export function TableList({ tables, selected, onOpen }: Props): ReactNode {
  const { tablesRequest } = useDatabase();
  const [search, setSearch] = useFilter("search");
  const list = {
    items: tables.filter(({ name }) => name.toLowerCase().includes(search.toLowerCase())),
  };
  return (
    <>
      <ListSearch
        label="Search tables"
        value={search}
        onChange={setSearch}
        list={list}
        onEnter={(first) => first && onOpen(first.name)}
      />
      <VirtualList
        label="Tables"
        list={list}
        scope={search}
        keyOf={({ name }) => name}
        selected={selected}
        onOpen={({ name }) => onOpen(name)}
        onClearFilters={() => setSearch("")}
      >
        {({ name, type }) => {
          const Icon = ICONS[type];
          return (
            <>
              <Icon className="text-muted" />
              <RowName name={name} />
            </>
          );
        }}
      </VirtualList>
      <ListStatus count={countOf(list, "table")} calls={{ "List the tables": tablesRequest }} />
    </>
  );
}
