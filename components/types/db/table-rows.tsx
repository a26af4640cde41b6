import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Download, Rows3 } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { queryKeyOf, useAction } from "@/components/api/queries";
import type { ApiRequest } from "@/components/api/request";
import { saveFile } from "@/components/api/transfer";
import { ListStates } from "@/components/list/list-states";
import { ListStatus } from "@/components/list/list-status";
import { Button } from "@/components/ui/button";
import { CloseDialog, useDialog } from "@/components/ui/dialog";
import { plural } from "@/components/ui/format";
import { Empty } from "@/components/ui/states";
import { useSelection, useSettled } from "@/components/ui/url-state";
import { stringifyJson } from "@/lib/core/json";
import type { TableInfo } from "@/lib/types/db/schemas";
import { type Cell, cellText, parseCells, toParam } from "./cells";
import { toCsv } from "./csv";
import { FilterBar } from "./filter-bar";
import { Grid } from "./grid";
import { runSql, useDatabase } from "./requests";
import { StoredRowDialog } from "./row-dialogs";
import {
  type Browse,
  countRows,
  isFiltered,
  keyOf,
  previewRows,
  rowsPerPage,
  selectRows,
} from "./table-sql";
import { useBrowse } from "./use-browse";

export function TableRows({ table }: { table: TableInfo }): ReactNode {
  const { query } = useDatabase();

  const [typed, setBrowse] = useBrowse();
  const browse = { ...typed, value: useSettled(typed.value) };
  const pageRows = rowsPerPage(table);
  const columns = useMemo(() => table.columns.map(({ name }) => name), [table]);
  const [openKey, setOpenKey] = useSelection("row");
  const [dialog, showDialog] = useDialog();

  const pageAt = (offset: number): ApiRequest => query(previewRows(table, browse, offset));
  const pages = useInfiniteQuery({
    queryKey: [...queryKeyOf(pageAt(0)), "pages"],
    queryFn: async ({ pageParam, signal }) => (await runSql(pageAt(pageParam), signal)).rows,
    initialPageParam: 0,
    getNextPageParam: (rows, all) => (rows.length < pageRows ? null : all.length * pageRows),
    placeholderData: keepPreviousData,
  });
  const keyLength = keyOf(table).length;
  const rows = useMemo(() => pages.data?.pages.flat() ?? [], [pages.data]);
  const items = useMemo(() => rows.map((row) => row.slice(keyLength)), [rows, keyLength]);
  const loadMore = pages.hasNextPage && !pages.isFetching ? pages.fetchNextPage : undefined;

  const whole = selectRows(table, browse);
  const download = useAction(async () =>
    saveFile(toCsv(await runSql(query(whole))), `${table.name}.csv`),
  );

  function open(index: number): void {
    const statement = { ...whole, sql: `${whole.sql} LIMIT 1 OFFSET ${index}` };
    if (keyLength === 0) showDialog(<StoredRowDialog table={table} find={{ statement }} />);
    else setOpenKey(stringifyJson(rows[index]?.slice(0, keyLength).map(toParam)));
  }
  /** Ascending, then descending, then unsorted. */
  function sortBy(column: string): void {
    if (column !== browse.sort) setBrowse({ sort: column, descending: false });
    else setBrowse({ sort: browse.descending ? "" : column, descending: !browse.descending });
  }

  const key = parseKey(openKey);
  return (
    <>
      <FilterBar table={table} />
      <ListStates
        list={{ ...pages, items }}
        onClearFilters={
          isFiltered(browse) && (() => setBrowse({ column: null, operator: null, value: null }))
        }
        empty={<Empty icon={Rows3} title="No rows yet" />}
      >
        <Grid
          label={`Rows of ${table.name}`}
          columns={columns}
          rows={{ items, loadMore }}
          onOpen={open}
          sort={{ column: browse.sort, descending: browse.descending, onChange: sortBy }}
        />
      </ListStates>
      <ListStatus
        count={<RowCount table={table} browse={browse} />}
        calls={{ "Read these rows": query({ ...whole, sql: `${whole.sql} LIMIT ${pageRows}` }) }}
      >
        <Button
          variant="ghost"
          icon={Download}
          busy={download.isPending}
          onClick={() => download.mutate()}
        >
          Download CSV
        </Button>
      </ListStatus>
      {dialog}
      {key && (
        <CloseDialog value={() => setOpenKey(null)}>
          <StoredRowDialog key={openKey} table={table} find={{ key }} />
        </CloseDialog>
      )}
    </>
  );
}

/** A row's key from the address, where anything may have been typed. */
function parseKey(text: string | null): Cell[] | undefined {
  try {
    return text?.startsWith("[") ? parseCells(text) : undefined;
  } catch {
    return undefined;
  }
}

function RowCount({ table, browse }: { table: TableInfo; browse: Browse }): ReactNode {
  const request = useDatabase().query(countRows(table, browse));
  const count = useQuery({
    queryKey: queryKeyOf(request),
    queryFn: ({ signal }) => runSql(request, signal),
  }).data?.rows[0]?.[0];
  return count && plural(Number(cellText(count)), "row");
}
