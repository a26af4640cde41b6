import { Check } from "lucide-react";
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useRef,
  useState,
} from "react";
import { twMerge } from "tailwind-merge";
import type { ListStatesProps } from "./list-states";
import { ListStates } from "./list-states";
import { type RowSource, useRows } from "./use-rows";
import type { Ticks } from "./use-ticks";

interface Props<T> extends Omit<ListStatesProps, "children"> {
  label: string;
  list: RowSource<T> & ListStatesProps["list"];
  keyOf: (item: T) => string;
  /** The key of the item that is open. */
  selected?: string | null;
  onOpen: (item: T) => unknown;
  /** Gives each row a tick box, for bulk actions. */
  ticks?: Pick<Ticks<T>, "keys" | "onChange"> | false;
  /** For a tree: the right arrow unfolds a row, and the left one folds it. */
  onFold?: (item: T, unfold: boolean) => void;
  /** When it changes, the list returns to its top. Unlike with a `key`, it keeps the focus. */
  scope?: string;
  rowHeight?: number;
  /** A row's content, which must hold no controls of its own. */
  children: (item: T) => ReactNode;
}

/**
 * A list of any length that is one stop for Tab. Arrows, Home, End and the page keys move, Enter
 * opens, and Space ticks. Shift extends the ticks from the last one.
 */
export function VirtualList<T>(props: Props<T>): ReactNode {
  return (
    <ListStates {...props}>
      <Rows {...props} />
    </ListStates>
  );
}

function Rows<T>(props: Props<T>): ReactNode {
  const { label, list, keyOf, selected, onOpen, ticks, onFold, rowHeight = 32, children } = props;
  const { items } = list;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useRows(scroller, list, rowHeight);
  const [cursor, setCursor] = useState(0);
  const active = Math.min(cursor, items.length - 1);
  const lastTicked = useRef(0);
  useEffect(() => {
    setCursor(0);
    scroller.current?.scrollTo(0, 0);
  }, [props.scope]);

  // An item that was opened by a link, or just made, is brought into view.
  const openIndex = selected ? items.findIndex((item) => keyOf(item) === selected) : -1;
  const reveal = useEffectEvent(() => {
    if (openIndex < 0) return;
    setCursor(openIndex);
    rows.scrollToIndex(openIndex);
  });
  const listedOpen = openIndex >= 0 && selected;
  useEffect(() => reveal(), [listedOpen]);

  function tick(index: number, extend: boolean): void {
    if (!ticks) return;
    const from = extend ? lastTicked.current : index;
    const range = items.slice(Math.min(from, index), Math.max(from, index) + 1).map(keyOf);
    const keys = new Set(ticks.keys);
    const change = keys.has(keyOf(items[index] as T)) ? "delete" : "add";
    for (const key of range) keys[change](key);
    lastTicked.current = index;
    ticks.onChange(keys);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const item = items[active];
    if (item === undefined) return;
    const page = Math.floor(event.currentTarget.clientHeight / rowHeight);
    const target = {
      ArrowDown: active + 1,
      ArrowUp: active - 1,
      PageDown: active + page,
      PageUp: active - page,
      Home: 0,
      End: items.length - 1,
    }[event.key];
    if (target !== undefined) {
      const index = Math.max(0, Math.min(items.length - 1, target));
      setCursor(index);
      rows.scrollToIndex(index);
    } else if (event.key === "Enter") onOpen(item);
    else if (event.key === " ") tick(active, event.shiftKey);
    else if (onFold && event.key.startsWith("Arrow")) onFold(item, event.key === "ArrowRight");
    else return;
    event.preventDefault();
  }

  const inView = rows.getVirtualItems();
  return (
    <div
      ref={scroller}
      role="listbox"
      aria-label={label}
      aria-activedescendant={inView.some((row) => row.index === active) ? id + active : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      className="group/list min-h-0 flex-1 overflow-y-auto outline-none"
    >
      <div className="relative" style={{ height: rows.getTotalSize() }}>
        {inView.map(({ index, start }) => {
          const item = items[index] as T;
          const key = keyOf(item);
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the list handles keys for its rows
            // biome-ignore lint/a11y/useFocusableInteractive: and it holds the focus for them
            <div
              key={key}
              id={id + index}
              role="option"
              aria-selected={key === selected}
              aria-checked={ticks ? ticks.keys.has(key) : undefined}
              aria-posinset={index + 1}
              aria-setsize={list.loadMore ? -1 : items.length}
              onClick={(event) => {
                setCursor(index);
                const isOnTick = (event.target as Element).closest("[data-tick]");
                if (ticks && (isOnTick || event.shiftKey)) tick(index, event.shiftKey);
                else onOpen(item);
              }}
              style={{ height: rowHeight, top: start }}
              className={twMerge(
                "absolute inset-x-0 flex cursor-pointer select-none items-center gap-2 px-4 outline-accent -outline-offset-2 hover:bg-canvas aria-selected:bg-accent-soft",
                index === active && "group-focus-visible/list:outline-2",
              )}
            >
              {ticks && <TickBox isTicked={ticks.keys.has(key)} />}
              {children(item)}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function TickBox({ isTicked }: { isTicked: boolean }): ReactNode {
  return (
    <span data-tick className="-mr-1.5 -ml-4 flex shrink-0 items-center self-stretch pr-2 pl-4">
      <span
        className={twMerge(
          "grid size-3.5 place-items-center rounded-[3px] border border-line-strong bg-surface",
          isTicked && "border-accent bg-accent text-surface",
        )}
      >
        {isTicked && <Check className="size-3 stroke-3" />}
      </span>
    </span>
  );
}

export function focusList(within: Element | null): void {
  within?.querySelector<HTMLElement>("[role=listbox]")?.focus();
}
