import { Eye, MousePointerClick, Plus, Table2, TextSearch } from "lucide-react";
import type { ReactNode } from "react";
import { DialogButton } from "@/components/ui/dialog";
import { SearchInput } from "@/components/ui/fields";
import { SplitView, Toolbar } from "@/components/ui/layout";
import { Segmented } from "@/components/ui/segmented";
import { Empty, NoMatch } from "@/components/ui/states";
import { useFilter, useSelection } from "@/components/ui/url-state";
import { VirtualList } from "@/components/ui/virtual-list";
import type { TableInfo } from "@/lib/types/db/schemas";
import { RowForm } from "./row-dialogs";
import { useBrowse } from "./row-filter";
import { TableRows } from "./table-rows";
import { TableSchema } from "./table-schema";
import { useDatabase } from "./use-database";

const ICONS = { table: Table2, view: Eye, virtual: TextSearch };

export function TablesView({ tables }: { tables: TableInfo[] }): ReactNode {
  const [search, setSearch] = useFilter("search");
  const [name, select] = useSelection("table");
  const [, setBrowse] = useBrowse();
  const items = tables.filter((table) => table.name.toLowerCase().includes(search.toLowerCase()));
  const table = tables.find((each) => each.name === name);

  function open(next: string | null): void {
    select(next);
    setBrowse(null);
  }
  const list = (
    <>
      <Toolbar>
        <SearchInput label="Search tables" value={search} onChange={setSearch} />
      </Toolbar>
      {items.length === 0 ? (
        <NoMatch onClear={() => setSearch("")} />
      ) : (
        <VirtualList
          label="Tables"
          list={{ items }}
          keyOf={(each) => each.name}
          selected={name}
          onOpen={(each) => open(each.name)}
        >
          {({ name, type }) => {
            const Icon = ICONS[type];
            return (
              <>
                <Icon className="text-muted" />
                <span title={name} className="truncate font-mono text-xs">
                  {name}
                </span>
              </>
            );
          }}
        </VirtualList>
      )}
    </>
  );
  return (
    <SplitView
      narrow
      list={list}
      detail={table && <TableDetail key={table.name} table={table} />}
      placeholder={
        <Empty
          icon={MousePointerClick}
          title={name ? `There is no table ${name} here` : "No table is open"}
        >
          In the list, arrows move and Enter opens.
        </Empty>
      }
      onClose={() => open(null)}
    />
  );
}

function TableDetail({ table }: { table: TableInfo }): ReactNode {
  const { can } = useDatabase();
  const [part, setPart] = useFilter("part");
  return (
    <>
      <Toolbar>
        <h2 className="min-w-0 flex-1 truncate font-medium font-mono">{table.name}</h2>
        <Segmented
          label="Part of the table"
          options={{ "": "Rows", schema: "Schema" }}
          value={part === "schema" ? part : ""}
          onChange={setPart}
        />
        {can("db_execute") && table.type !== "view" && (
          <DialogButton variant="primary" icon={Plus} dialog={<RowForm table={table} />}>
            New row
          </DialogButton>
        )}
      </Toolbar>
      {part === "schema" ? <TableSchema table={table} /> : <TableRows table={table} />}
    </>
  );
}
