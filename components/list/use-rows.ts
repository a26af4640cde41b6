import { useVirtualizer, type Virtualizer } from "@tanstack/react-virtual";
import { type RefObject, useEffect } from "react";

const ROWS_AHEAD = 30;

export interface RowSource<T> {
  items: T[];
  loadMore?: () => void;
}

/** Works out which rows are in view, and asks for the next page before the last one shows. */
export function useRows(
  scroller: RefObject<HTMLDivElement | null>,
  { items, loadMore }: RowSource<unknown>,
  rowHeight: number,
): Virtualizer<HTMLDivElement, Element> {
  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 6,
  });
  const lastInView = rows.getVirtualItems().at(-1)?.index ?? 0;
  useEffect(() => {
    if (lastInView >= items.length - ROWS_AHEAD) loadMore?.();
  }, [lastInView, items.length, loadMore]);
  return rows;
}
