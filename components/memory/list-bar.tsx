import { RefreshCw, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useApi, useRefresh } from "@/components/api/queries";
import { usePrimitive } from "@/components/primitive/context";
import { Button } from "@/components/ui/button";
import { CurlButton } from "@/components/ui/curl";
import { plural } from "@/components/ui/format";
import { StatusBar } from "@/components/ui/layout";
import { Menu } from "@/components/ui/menu";
import { SelectionBar } from "@/components/ui/selection-bar";
import { MAX_RECALL_ITEMS } from "@/lib/core/limits";
import type { PrimitiveStats } from "@/lib/primitives/schemas";
import type { Memory } from "@/lib/types/memory/schemas";
import { ForgetDialog, ForgetFilteredDialog } from "./forget-dialogs";
import type { Search } from "./use-search";

interface Props {
  search: Search;
  ticked: Memory[];
  onUntick: () => void;
  onForgotten: () => void;
}

export function ListBar({ search, ticked, onUntick, onForgotten }: Props): ReactNode {
  const { request, can } = usePrimitive();
  const refresh = useRefresh();
  if (ticked.length > 0) {
    const dialog = <ForgetDialog memories={ticked} onDone={onForgotten} />;
    return <SelectionBar count={ticked.length} verb="Forget" dialog={dialog} onClear={onUntick} />;
  }
  const { filter, values } = search;
  const body = { memories: [{ text: "Ana prefers window seats" }] };
  const calls = {
    [values.query ? "Recall these memories" : "List these memories"]: search.request,
    "Remember something": request("/memories", { method: "POST", body }),
  };
  return (
    <StatusBar className="gap-0 pr-2">
      <span className="flex-1">{can("memory_recall") && <Count search={search} />}</span>
      <Button variant="ghost" icon={RefreshCw} label="Refresh" onClick={refresh} />
      <CurlButton calls={calls} label="Show the list as curl" />
      <Menu
        label="Actions for these memories"
        items={[
          // With a query, the filter would take more than the list shows.
          can("memory_forget") &&
            filter !== undefined &&
            !values.query && {
              label: "Forget all that meet the filter",
              icon: Trash2,
              danger: true,
              dialog: <ForgetFilteredDialog filter={filter} onDone={onForgotten} />,
            },
        ]}
      />
    </StatusBar>
  );
}

function Count({ search: { list, filter } }: { search: Search }): ReactNode {
  const { request } = usePrimitive();
  const needsTotal = list.hasMore && !filter;
  const total = useApi<PrimitiveStats>(request("/stats"), { enabled: needsTotal }).data?.items;
  if (list.isPending || list.error) return null;
  const { length } = list.items;
  const mode = list.pages[0]?.mode;
  if (mode) {
    const found =
      length === MAX_RECALL_ITEMS ? `Best ${length}` : plural(length, "match", "matches");
    return `${found}, by ${mode === "hybrid" ? "words and meaning" : "words"}`;
  }
  if (needsTotal && total !== undefined) return plural(total, "memory", "memories");
  return `${list.hasMore ? "Over " : ""}${plural(length, "memory", "memories")}`;
}
