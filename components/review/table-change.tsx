import type { ReactNode } from "react";
import { twMerge } from "tailwind-merge";
import { type Cell, cellText, parseCells } from "@/components/types/db/cells";
import { formatCount } from "@/components/ui/format";
import type { RawJson } from "@/lib/core/json";
import type { RowDifferences, TableSchema } from "@/lib/types/db/schemas";
import { ChangeBadge } from "./change-badge";
import type { Change } from "./differences";
import { SideBySide } from "./side-by-side";

const MAX_CELL_CHARS = 200;

type Row = { change: Change["change"]; before: Cell[] | null; after: Cell[] | null };

function sqlOf(side: RawJson): string {
  const schema: TableSchema | null = JSON.parse(side.text);
  return schema ? `${schema.sql}\n` : "";
}

export function TableChange({ change }: { change: Change }): ReactNode {
  const json = change.rows?.text ?? "null";
  const rows: RowDifferences | null = JSON.parse(json);
  return (
    <>
      <SideBySide label="Schema" before={sqlOf(change.before)} after={sqlOf(change.after)} />
      {rows && <Rows summary={rows} rows={parseCells<{ data: Row[] }>(json).data} />}
    </>
  );
}

function Rows({ summary, rows }: { summary: RowDifferences; rows: Row[] }): ReactNode {
  const { columns, added, changed, removed, truncated } = summary;
  return (
    <>
      <p className="border-b px-4 py-2 text-muted">
        Rows: {formatCount(added)} added, {formatCount(changed)} changed, {formatCount(removed)}{" "}
        removed.
        {truncated && ` Only ${formatCount(rows.length)} are shown.`}
      </p>
      {rows.length > 0 && (
        <table
          aria-label="Rows"
          className="w-full whitespace-nowrap font-mono text-xs *:*:border-b *:*:*:px-4 *:*:*:py-1.5"
        >
          <thead className="bg-canvas text-left font-sans text-muted *:*:font-medium">
            <tr>
              <th className="w-0">Change</th>
              {columns.map((column) => (
                <th key={column}>{column}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ change, before, after }, index) => (
              <tr key={index}>
                <td>
                  <ChangeBadge change={change} />
                </td>
                {columns.map((column, at) => (
                  <td key={column}>
                    <CellChange before={before?.[at]} after={after?.[at]} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}

function CellChange({ before, after }: { before?: Cell; after?: Cell }): ReactNode {
  if (
    before === undefined ||
    after === undefined ||
    JSON.stringify(before) === JSON.stringify(after)
  ) {
    return <CellValue cell={after ?? before ?? null} />;
  }
  return (
    <>
      <del className="rounded-sm bg-danger-soft px-1">
        <CellValue cell={before} />
      </del>{" "}
      <ins className="rounded-sm bg-success-soft px-1 no-underline">
        <CellValue cell={after} />
      </ins>
    </>
  );
}

function CellValue({ cell }: { cell: Cell }): ReactNode {
  return (
    <span className={twMerge(cell === null && "italic")}>
      {cell === "" ? '""' : cellText(cell, MAX_CELL_CHARS)}
    </span>
  );
}
