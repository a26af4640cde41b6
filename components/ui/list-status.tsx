import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { type Loadable, useRefresh } from "@/components/api/queries";
import { Button } from "./button";
import { CurlButton, type CurlCalls } from "./curl";
import { plural } from "./format";
import { StatusBar } from "./layout";

/** "3 keys", or "Over 100 keys" while there are more pages. */
export function countOf(
  list: Loadable & { items: unknown[]; hasMore: boolean },
  one: string,
  many?: string,
): string {
  if (list.isPending || list.error) return "";
  return `${list.hasMore ? "Over " : ""}${plural(list.items.length, one, many)}`;
}

interface Props {
  count: ReactNode;
  calls: CurlCalls;
  /** More actions. */
  children?: ReactNode;
}

/** The bar below a pane's list. */
export function ListStatus({ count, calls, children }: Props): ReactNode {
  return (
    <StatusBar className="gap-0 pr-2">
      <span className="flex-1">{count}</span>
      <Button variant="ghost" icon={RefreshCw} label="Refresh" onClick={useRefresh()} />
      <CurlButton calls={calls} label="Show the list as curl" />
      {children}
    </StatusBar>
  );
}
