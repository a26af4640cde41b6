import { useQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { queryKeyOf } from "@/components/api/queries";
import { Dialog, DialogButton, useCloseDialog } from "@/components/ui/dialog";
import { ConfirmDialog, FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { Loaded } from "@/components/ui/states";
import type { TableInfo } from "@/lib/types/db/schemas";
import type { Cell } from "./cells";
import { runSql, type Statement, useDatabase } from "./requests";
import { deleteRow, insertRow, selectRow, updateRow, type Values } from "./table-sql";
import { cellOf, type Entry, entryOf, ValueField } from "./value-field";

const GONE = "This row no longer exists.";

/** A row's whole values, to read. */
export function RowDialog({ columns, row }: { columns: string[]; row: Cell[] }): ReactNode {
  const fields = useMemo(
    () => columns.map((name, index) => ({ index, name, entry: entryOf(row[index] ?? null) })),
    [columns, row],
  );
  return (
    <Dialog wide title="Row">
      {fields.map(({ index, name, entry }) => (
        <ValueField key={index} name={name} entry={entry} />
      ))}
    </Dialog>
  );
}

interface StoredRowProps {
  table: TableInfo;
  /** Finds the row. The grid holds only the start of each value. */
  find: { key: Cell[] } | { statement: Statement };
}

/** Reads a row whole, and shows it to edit if it has a key and the session may write. */
export function StoredRowDialog({ table, find }: StoredRowProps): ReactNode {
  const { query, can } = useDatabase();
  const request = query("key" in find ? selectRow(table, find.key) : find.statement);
  const found = useQuery({
    queryKey: queryKeyOf(request),
    queryFn: ({ signal }) => runSql(request, signal),
    staleTime: "static",
    gcTime: 0,
  });
  const row = found.data?.rows[0];
  if (!found.data || !row) {
    return (
      <Dialog wide title="Row">
        <Loaded query={found}>{() => <Notice>{GONE}</Notice>}</Loaded>
      </Dialog>
    );
  }
  if ("key" in find && can("db_execute")) {
    return <RowForm table={table} stored={{ key: find.key, row }} />;
  }
  return <RowDialog columns={found.data.columns} row={row} />;
}

interface RowFormProps {
  table: TableInfo;
  /** Absent for a new row. */
  stored?: { key: Cell[]; row: Cell[] };
}

/** Sends only the columns that were edited, so that the others keep their exact values. */
export function RowForm({ table, stored }: RowFormProps): ReactNode {
  const { query } = useDatabase();
  const close = useCloseDialog();
  const [initial] = useState(() => stored?.row.map(entryOf));
  const [edits, setEdits] = useState<ReadonlyMap<string, Entry>>(new Map());

  async function change(statement: Statement): Promise<void> {
    const { changes } = await runSql(query(statement));
    if (stored && changes.number === "0") throw new Error(GONE);
  }
  function save(): Promise<void> {
    const values: Values = [...edits]
      .filter(([, { kind }]) => kind !== "default")
      .map(([name, entry]) => [name, cellOf(name, entry)]);
    return change(stored ? updateRow(table, stored.key, values) : insertRow(table, values));
  }

  const remove = stored && (
    <DialogButton
      icon={Trash2}
      className="text-danger"
      dialog={
        <ConfirmDialog
          title="Delete this row?"
          description="Rows that refer to it with ON DELETE CASCADE are deleted too."
          submit="Delete"
          done="Deleted the row"
          action={() => change(deleteRow(table, stored.key)).then(close)}
        />
      }
    >
      Delete row
    </DialogButton>
  );
  return (
    <FormDialog
      wide
      title={stored ? `Edit a row of ${table.name}` : `New row in ${table.name}`}
      submit={stored ? "Save" : "Add row"}
      done={stored ? "Saved the row" : "Added the row"}
      disabled={stored && edits.size === 0}
      action={save}
      aside={remove}
    >
      {table.columns.map(({ name, type, generated }, index) => (
        <ValueField
          key={name}
          name={name}
          type={type}
          hasDefault={!stored}
          entry={edits.get(name) ?? initial?.[index] ?? { kind: "default", text: "" }}
          onChange={generated ? undefined : (entry) => setEdits(new Map(edits).set(name, entry))}
        />
      ))}
    </FormDialog>
  );
}
