import { Database, Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Page, useApi } from "@/components/api/queries";
import { Missing, NothingOpen } from "@/components/item/placeholders";
import { SplitView } from "@/components/item/split-view";
import { usePrimitiveActions } from "@/components/primitive/actions";
import { Button } from "@/components/ui/button";
import { Toolbar } from "@/components/ui/layout";
import { Segmented } from "@/components/ui/segmented";
import { Empty, Loaded, NotAllowed } from "@/components/ui/states";
import { useSelection } from "@/components/ui/url-state";
import type { TableInfo } from "@/lib/types/db/schemas";
import { BranchMenu } from "./branch-menu";
import { ImportButton } from "./import-button";
import { MAIN, useDatabase } from "./requests";
import { SqlView } from "./sql-view";
import { TableDetail } from "./table-detail";
import { TableList } from "./table-list";
import { useBrowse } from "./use-browse";

export function DbPane(): ReactNode {
  const { primitive, tablesRequest, can, branch, snapshot } = useDatabase();
  const save = usePrimitiveActions(primitive).export;
  const [view, setView] = useSelection("view");
  const [sql, setSql] = useState("");
  const tables = useApi<Page<TableInfo>>(tablesRequest, { enabled: can("db_query") });

  const noTables = (
    <Empty
      icon={Database}
      title="No tables yet"
      action={<Button onClick={() => setView("sql")}>Write SQL</Button>}
    >
      {can("db_execute") && "Create one with SQL, or import a SQLite file or a script."}
    </Empty>
  );
  return (
    <>
      <Toolbar>
        <Segmented
          label="View"
          options={{ tables: "Tables", sql: "SQL" }}
          value={view === "sql" ? view : "tables"}
          onChange={(next) => setView(next === "sql" ? next : null)}
        />
        {!snapshot && <BranchMenu />}
        <div className="ml-auto flex gap-2">
          {can("db_execute") && <ImportButton />}
          {save && (
            <Button icon={Download} onClick={() => save.onSelect?.()}>
              <span className="max-sm:sr-only">{branch === MAIN ? "Export" : "Export main"}</span>
            </Button>
          )}
        </div>
      </Toolbar>
      {view === "sql" ? (
        <SqlView key={branch} tables={tables.data?.data} text={sql} onChange={setSql} />
      ) : can("db_query") ? (
        <Loaded query={tables}>
          {({ data }) => (data.length > 0 ? <TablesView key={branch} tables={data} /> : noTables)}
        </Loaded>
      ) : (
        <NotAllowed needs="db_query" />
      )}
    </>
  );
}

function TablesView({ tables }: { tables: TableInfo[] }): ReactNode {
  const { query } = useDatabase();
  const [name, select] = useSelection("table");
  const [, setBrowse] = useBrowse();
  const table = tables.find((each) => each.name === name);
  function open(next: string | null): void {
    select(next);
    setBrowse(null);
  }
  return (
    <SplitView
      narrow
      list={<TableList tables={tables} selected={name} onOpen={open} />}
      detail={
        name &&
        (table ? (
          <TableDetail key={name} table={table} />
        ) : (
          <Missing noun="table" name={name} fate="was dropped, is on another branch" />
        ))
      }
      placeholder={
        <NothingOpen noun="table" calls={{ "Query from a terminal": query({ sql: "SELECT 1" }) }} />
      }
      onClose={() => open(null)}
    />
  );
}
