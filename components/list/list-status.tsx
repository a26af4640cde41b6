import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import type { Loadable } from "@/components/api/queries";
import { useRefresh } from "@/components/api/queries";
import { Button } from "@/components/ui/button";
import type { CurlCalls } from "@/components/ui/curl";
import { CurlButton } from "@/components/ui/curl";
import { plural } from "@/components/ui/format";
import { StatusBar } from "@/components/ui/layout";

type Counted = Partial<Loadable> & { items: unknown[]; hasMore?: boolean };

/** "3 keys", or "Over 100 keys" while there are more pages. */
export function countOf(list: Counted, one: string, many?: string): string {
  if (list.isPending || list.error) return "";
  return `${list.hasMore ? "Over " : ""}${plural(list.items.length, one, many)}`;
}

interface Props {
  count: ReactNode;
  calls: CurlCalls;
  /** More actions. */
  children?: ReactNode;
}

/** The bar below every list. */
export function ListStatus({ count, calls, children }: Props): ReactNode {
  return (
    <StatusBar className="gap-0">
      <span className="flex-1">{count}</span>
      {children}
      <Button variant="ghost" icon={RefreshCw} label="Refresh" onClick={useRefresh()} />
      <CurlButton calls={calls} label="Show the list as curl" />
    </StatusBar>
  );
}
