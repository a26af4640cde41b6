import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Download, RefreshCw, Rows3 } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { useDebounce } from "use-debounce";
import { queryKeyOf, useAction, useRefresh } from "@/components/api/queries";
import type { ApiRequest } from "@/components/api/request";
import { saveFile } from "@/components/api/transfer";
import { Button } from "@/components/ui/button";
import { CurlButton } from "@/components/ui/curl";
import { CloseDialog, useDialog } from "@/components/ui/dialog";
import { plural } from "@/components/ui/format";
import { StatusBar } from "@/components/ui/layout";
import { Empty, ListStates } from "@/components/ui/states";
import { useSelection } from "@/components/ui/url-state";
import { stringifyJson } from "@/lib/core/json";
import type { TableInfo } from "@/lib/types/db/schemas";
import { type Cell, cellText, parseCells, toParam } from "./cells";
import { toCsv } from "./csv";
import { Grid } from "./grid";
import { StoredRowDialog } from "./row-dialogs";
import { FilterBar, useBrowse } from "./row-filter";
import {
  type Browse,
  countRows,
  isFiltered,
  keyOf,
  PAGE_ROWS,
  previewRows,
  selectRows,
} from "./table-sql";
import { runSql, useDatabase } from "./use-database";

const TYPING_PAUSE_MS = 200;

export function TableRows({ table }: { table: TableInfo }): ReactNode {
  const { query } = useDatabase();
  const refresh = useRefresh();
  const [typed, setBrowse] = useBrowse();
  const [value] = useDebounce(typed.value, TYPING_PAUSE_MS);
  const browse = { ...typed, value };
  const [openKey, setOpenKey] = useSelection("row");
  const [dialog, showDialog] = useDialog();

  const pageAt = (offset: number): ApiRequest => query(previewRows(table, browse, offset));
  const pages = useInfiniteQuery({
    queryKey: [...queryKeyOf(pageAt(0)), "pages"],
    queryFn: async ({ pageParam, signal }) => (await runSql(pageAt(pageParam), signal)).rows,
    initialPageParam: 0,
    getNextPageParam: (rows, all) => (rows.length < PAGE_ROWS ? null : all.length * PAGE_ROWS),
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
          columns={table.columns.map(({ name }) => name)}
          rows={{ items, loadMore }}
          onOpen={open}
          sort={{ column: browse.sort, descending: browse.descending, onChange: sortBy }}
        />
      </ListStates>
      <StatusBar className="gap-0 pr-2">
        <span className="flex-1">
          <RowCount table={table} browse={browse} />
        </span>
        <Button
          variant="ghost"
          icon={Download}
          busy={download.isPending}
          onClick={() => download.mutate()}
        >
          Download CSV
        </Button>
        <Button variant="ghost" icon={RefreshCw} label="Refresh" onClick={refresh} />
        <CurlButton
          calls={{ "Read these rows": query({ ...whole, sql: `${whole.sql} LIMIT ${PAGE_ROWS}` }) }}
        />
      </StatusBar>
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
