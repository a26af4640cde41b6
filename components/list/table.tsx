import { type ReactNode, useRef } from "react";
import { twMerge } from "tailwind-merge";
import { Scroller } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Ago } from "@/components/ui/time";
import type { ListStatesProps } from "./list-states";
import { ListStates } from "./list-states";
import { type RowSource, useRows } from "./use-rows";

const ROW_HEIGHT = 40;

export interface Column<T> {
  header: string;
  cell: (item: T) => ReactNode;
  /** Width and alignment, such as `w-24 justify-end`; add `max-md:hidden` to spare a phone. */
  className: string;
  /** For a column of controls, whose header only screen readers need. */
  hideHeader?: boolean;
}

interface Props<T> extends Omit<ListStatesProps, "children"> {
  label: string;
  list: RowSource<T> & ListStatesProps["list"];
  keyOf: (item: T) => string;
  columns: (Column<T> | false)[];
}

/** A table of any length. It fills a flex column, and renders only the rows in view. */
export function Table<T>(props: Props<T>): ReactNode {
  return (
    <ListStates {...props}>
      <Rows {...props} />
    </ListStates>
  );
}

function Rows<T>({ label, list, keyOf, columns }: Props<T>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useRows(scroller, list, ROW_HEIGHT);
  const shown = columns.filter((column) => column !== false);
  const row = "flex w-full items-center gap-4 border-b px-4";
  const cell = "flex min-w-0 shrink-0 items-center gap-2 text-left";
  return (
    <Scroller ref={scroller}>
      <table aria-label={label} className="block">
        <thead className="sticky top-0 z-10 block bg-surface">
          <tr className={twMerge(row, "h-8 text-muted text-xs")}>
            {shown.map(({ header, className, hideHeader }) => (
              <th key={header} scope="col" className={twMerge(cell, className, "font-medium")}>
                <span className={hideHeader ? "sr-only" : undefined}>{header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="relative block" style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map(({ index, start }) => {
            const item = list.items[index] as T;
            return (
              <tr
                key={keyOf(item)}
                style={{ height: ROW_HEIGHT, top: start }}
                className={twMerge(row, "absolute hover:bg-canvas")}
              >
                {shown.map((column) => (
                  <td key={column.header} className={twMerge(cell, column.className)}>
                    {column.cell(item)}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </Scroller>
  );
}

/** A link that the whole of its row follows. Other controls in the row need `relative`. */
export function RowLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} className="truncate font-medium after:absolute after:inset-0">
      {children}
    </Link>
  );
}

export function createdColumn<T extends { created_at: number }>(): Column<T> {
  return {
    header: "Created",
    className: "w-20 justify-end text-muted max-md:hidden",
    cell: (item) => <Ago at={item.created_at} />,
  };
}

/** The last column, for a row's menu. */
export function actionsColumn<T>(cell: Column<T>["cell"]): Column<T> {
  return { header: "Actions", hideHeader: true, className: "w-8", cell };
}
