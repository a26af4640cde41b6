import type { KeyboardEvent, ReactNode } from "react";
import { useEffect, useState } from "react";
import { twMerge } from "tailwind-merge";
import { SearchInput } from "@/components/ui/fields";
import { Toolbar } from "@/components/ui/layout";
import { focusList } from "./virtual-list";

interface Props<T> {
  label: string;
  value: string;
  onChange: (value: string) => unknown;
  /** What the search finds. Leave it out if the key may not list. */
  list?: { items: T[]; isPending?: boolean; isPrevious?: boolean };
  /** Called on Enter, with the first match if there is one. */
  onEnter: (first: T | undefined) => unknown;
  className?: string;
  /** The list's actions. */
  children?: ReactNode;
}

/** The bar above the list of a `SplitView`. The down arrow moves on into the list. */
export function ListSearch<T>(props: Props<T>): ReactNode {
  const { label, value, onChange, list, onEnter, className, children } = props;
  // Enter may come before the answer for the last letter. It then waits for that answer.
  const [isEntered, setEntered] = useState(false);
  useEffect(() => {
    if (!isEntered || list?.isPending || list?.isPrevious) return;
    setEntered(false);
    onEnter(list?.items[0]);
  });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    setEntered(event.key === "Enter");
    if (event.key === "ArrowDown") focusList(event.currentTarget.closest("main"));
  }
  return (
    <Toolbar className={twMerge("flex-nowrap", className)}>
      <SearchInput label={label} value={value} onChange={onChange} onKeyDown={onKeyDown} />
      {children}
    </Toolbar>
  );
}
