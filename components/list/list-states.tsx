import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { Loadable } from "@/components/api/queries";
import { useSession } from "@/components/api/session";
import { Button } from "@/components/ui/button";
import { Empty, Failed, Loading, NotAllowed } from "@/components/ui/states";
import type { Tool } from "@/lib/core/tools";
export interface ListStatesProps {
  list: Partial<Loadable> & { items: unknown[]; hasMore?: boolean };
  /** The tool without which the list cannot be read. */
  needs?: Tool;
  empty?: ReactNode;
  /** Give this while a filter is on: an empty list then reads as "no matches". */
  onClearFilters?: (() => unknown) | false;
  children: ReactNode;
}

/** A list's four states (loading, failed, empty, no match), or else its rows. */
export function ListStates({
  list,
  needs,
  empty,
  onClearFilters,
  children,
}: ListStatesProps): ReactNode {
  const { can } = useSession();
  if (needs && !can(needs)) return <NotAllowed needs={needs} />;
  if (list.error) return <Failed error={list.error} retry={() => list.refetch?.()} />;
  if (list.isPending) return <Loading />;
  if (list.items.length > 0 || list.hasMore) return children;
  return onClearFilters ? <NoMatch onClear={onClearFilters} /> : empty;
}

function NoMatch({ onClear }: { onClear: () => unknown }): ReactNode {
  const clear = <Button onClick={() => onClear()}>Clear filters</Button>;
  return (
    <Empty icon={SearchX} title="No matches" action={clear}>
      Nothing here fits the search.
    </Empty>
  );
}
