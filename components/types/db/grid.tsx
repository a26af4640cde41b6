import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, ArrowUp } from "lucide-react";
import { type ReactNode, useLayoutEffect, useMemo, useRef } from "react";
import { twMerge } from "tailwind-merge";
import { type RowSource, useRows } from "@/components/list/use-rows";
import { Scroller } from "@/components/ui/layout";
import { type Cell, cellText, isNumber } from "./cells";
import { PREVIEW_CHARS } from "./table-sql";

const ROW_HEIGHT = 32;
const SAMPLED_ROWS = 100;
const WIDTH_CHARS = { min: 8, max: 44, padding: 6 };
/** Of the monospace font, at the grid's size. */
const CHAR_PX = 7.2;
const CELL = "flex shrink-0 items-center border-r px-3";

interface Props {
  label: string;
  columns: string[];
  rows: RowSource<Cell[]>;
  onOpen: (index: number) => unknown;
  sort?: { column: string; descending: boolean; onChange: (column: string) => unknown };
}

/** Rows of SQL values. It fills a flex column, and renders only the cells in view. */
export function Grid({ label, columns, rows, onOpen, sort }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const { items } = rows;
  const virtual = useRows(scroller, rows, ROW_HEIGHT);
  const widths = useMemo(() => widthsOf(columns, items), [columns, items]);
  const gutterPx = (String(items.length).length + 5) * CHAR_PX;
  const across = useVirtualizer({
    horizontal: true,
    count: columns.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => widths[index] as number,
    paddingStart: gutterPx,
    overscan: 4,
  });
  useLayoutEffect(() => across.measure(), [across, widths]);
  const inView = across.getVirtualItems();
  // The margin stands in for the columns that are scrolled out to the left.
  const gutter = { width: gutterPx, marginRight: (inView[0]?.start ?? gutterPx) - gutterPx };
  return (
    <Scroller ref={scroller}>
      <table
        aria-label={label}
        style={{ width: across.getTotalSize() }}
        className="block min-w-full font-mono text-xs"
      >
        <thead className="sticky top-0 z-10 block bg-canvas">
          <tr className="flex h-8 border-b">
            <th scope="col" style={gutter} className={CELL}>
              <span className="sr-only">Row</span>
            </th>
            {inView.map(({ index, size }) => (
              <Heading key={index} name={columns[index] as string} width={size} sort={sort} />
            ))}
          </tr>
        </thead>
        <tbody className="relative block" style={{ height: virtual.getTotalSize() }}>
          {virtual.getVirtualItems().map(({ index: row, start }) => (
            <tr
              key={row}
              style={{ height: ROW_HEIGHT, top: start }}
              className="absolute flex w-full border-b hover:bg-canvas"
            >
              <th scope="row" style={gutter} className={twMerge(CELL, "justify-end")}>
                <button
                  type="button"
                  aria-label={`Open row ${row + 1}`}
                  onClick={() => onOpen(row)}
                  className="font-normal text-muted after:absolute after:inset-0"
                >
                  {row + 1}
                </button>
              </th>
              {inView.map(({ index, size }) => (
                <Value key={index} cell={items[row]?.[index] ?? null} width={size} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

function widthsOf(columns: string[], rows: Cell[][]): number[] {
  const { min, max, padding } = WIDTH_CHARS;
  const sample = rows.slice(0, SAMPLED_ROWS);
  return columns.map((name, index) => {
    const lengths = sample.map((row) => cellText(row[index] ?? null, max).length);
    return (Math.min(max, Math.max(min, name.length + 2, ...lengths)) + padding) * CHAR_PX;
  });
}

function Heading({
  name,
  width,
  sort,
}: Pick<Props, "sort"> & { name: string; width: number }): ReactNode {
  const order = sort?.column === name && (sort.descending ? "descending" : "ascending");
  const Arrow = order === "descending" ? ArrowDown : ArrowUp;
  const text = <span className="truncate">{name}</span>;
  return (
    <th
      scope="col"
      title={name}
      aria-sort={order || undefined}
      style={{ width }}
      className={twMerge(CELL, "font-medium", sort && "px-0")}
    >
      {sort ? (
        <button
          type="button"
          onClick={() => sort.onChange(name)}
          className="flex size-full items-center gap-1 px-3 -outline-offset-2 hover:bg-hover"
        >
          {text}
          {order && <Arrow className="size-3.5 text-accent" />}
        </button>
      ) : (
        text
      )}
    </th>
  );
}

function Value({ cell, width }: { cell: Cell; width: number }): ReactNode {
  const isText = typeof cell === "string";
  return (
    <td style={{ width }} className={twMerge(CELL, isNumber(cell) && "justify-end")}>
      <span
        className={twMerge(
          "overflow-hidden text-ellipsis whitespace-pre",
          !isText && (isNumber(cell) ? "text-orange" : "text-violet"),
          cell === null && "rounded bg-hover px-1 text-muted italic",
        )}
      >
        {cellText(cell, PREVIEW_CHARS).replace(/\r?\n/g, "↵")}
      </span>
    </td>
  );
}
