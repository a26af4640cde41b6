import { RefreshCw, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { type Pages, useApi, useRefresh } from "@/components/api/queries";
import type { ApiRequest } from "@/components/api/request";
import { usePrimitive } from "@/components/primitive/context";
import { Button } from "@/components/ui/button";
import { CurlButton } from "@/components/ui/curl";
import { plural } from "@/components/ui/format";
import { StatusBar } from "@/components/ui/layout";
import { Menu } from "@/components/ui/menu";
import { SelectionBar } from "@/components/ui/selection-bar";
import type { PrimitiveStats } from "@/lib/primitives/schemas";
import type { KvEntry } from "@/lib/types/kv/schemas";
import { type BulkProps, DeleteKeysDialog, DeletePrefixDialog } from "./delete-dialogs";
import { useExampleSet } from "./requests";

interface ListBarProps extends BulkProps {
  list: Pages<KvEntry>;
  listRequest: ApiRequest;
  prefix: string;
}

/** Below the list while no key is selected. */
export function ListBar({ list, listRequest, prefix, onDeleted }: ListBarProps): ReactNode {
  const { can } = usePrimitive();
  const calls = { "List these keys": can("kv_list") && listRequest, "Set a key": useExampleSet() };
  const deleteAll = {
    label: "Delete all with this prefix",
    icon: Trash2,
    danger: true,
    dialog: <DeletePrefixDialog prefix={prefix} onDeleted={onDeleted} />,
  };
  return (
    <StatusBar className="gap-0 pr-2">
      <span className="flex-1">
        <Count list={list} isWholeStore={prefix === ""} />
      </span>
      <Button variant="ghost" icon={RefreshCw} label="Refresh" onClick={useRefresh()} />
      <CurlButton calls={calls} label="Show the list as curl" />
      <Menu
        label="Actions for these keys"
        items={[can("kv_delete") && prefix !== "" && deleteAll]}
      />
    </StatusBar>
  );
}

function Count({ list, isWholeStore }: { list: Pages<KvEntry>; isWholeStore: boolean }): ReactNode {
  const { request, can } = usePrimitive();
  const needsTotal = list.hasMore && isWholeStore && can("kv_get");
  const total = useApi<PrimitiveStats>(request("/stats"), { enabled: needsTotal }).data?.items;
  if (list.isPending || list.error) return null;
  if (needsTotal && total !== undefined) return plural(total, "key");
  return `${list.hasMore ? "Over " : ""}${plural(list.items.length, "key")}`;
}

interface SelectedKeysBarProps extends BulkProps {
  keys: ReadonlySet<string>;
  onClear: () => void;
}

export function SelectedKeysBar({ keys, onClear, onDeleted }: SelectedKeysBarProps): ReactNode {
  const dialog = <DeleteKeysDialog keys={keys} onDeleted={onDeleted} />;
  return <SelectionBar count={keys.size} verb="Delete" dialog={dialog} onClear={onClear} />;
}
