import type { ReactNode } from "react";
import { NewButton } from "@/components/ui/dialog";
import { Toolbar } from "@/components/ui/layout";
import { Segmented } from "@/components/ui/segmented";
import { useFilter } from "@/components/ui/url-state";
import type { TableInfo } from "@/lib/types/db/schemas";
import { useDatabase } from "./requests";
import { RowForm } from "./row-dialogs";
import { TableRows } from "./table-rows";
import { TableSchema } from "./table-schema";
export function TableDetail({ table }: { table: TableInfo }): ReactNode {
  const { can } = useDatabase();
  const [part, setPart] = useFilter("part");
  return (
    <>
      <Toolbar>
        <h2 className="min-w-0 flex-1 truncate font-mono font-semibold">{table.name}</h2>
        <Segmented
          label="Part of the table"
          options={{ "": "Rows", schema: "Schema" }}
          value={part === "schema" ? part : ""}
          onChange={setPart}
        />
        {can("db_execute") && table.type !== "view" && (
          <NewButton dialog={<RowForm table={table} />}>New row</NewButton>
        )}
      </Toolbar>
      {part === "schema" ? <TableSchema table={table} /> : <TableRows table={table} />}
    </>
  );
}
