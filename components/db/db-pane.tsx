import { Database, Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Page, useApi } from "@/components/api/queries";
import { usePrimitiveActions } from "@/components/primitive/actions";
import { Button } from "@/components/ui/button";
import { Toolbar } from "@/components/ui/layout";
import { Segmented } from "@/components/ui/segmented";
import { Empty, Loaded, NotAllowed } from "@/components/ui/states";
import { useSelection } from "@/components/ui/url-state";
import type { TableInfo } from "@/lib/types/db/schemas";
import { BranchMenu } from "./branch-menu";
import { ImportButton } from "./import-button";
import { SqlView } from "./sql-view";
import { TablesView } from "./tables-view";
import { MAIN, useDatabase } from "./use-database";

export function DbPane(): ReactNode {
  const { primitive, request, can, branch, snapshot } = useDatabase();
  const save = usePrimitiveActions(primitive).export;
  const [view, setView] = useSelection("view");
  const [sql, setSql] = useState("");
  const tables = useApi<Page<TableInfo>>(request("/tables", { query: { branch } }), {
    enabled: can("db_query"),
  });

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
              {branch === MAIN ? "Export" : "Export main"}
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
