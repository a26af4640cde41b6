import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { type Pages, useApi } from "@/components/api/queries";
import type { ApiRequest } from "@/components/api/request";
import { usePrimitive } from "@/components/primitive/context";
import { plural } from "@/components/ui/format";
import { countOf, ListStatus } from "@/components/ui/list-status";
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
    <ListStatus count={<Count list={list} isWholeStore={prefix === ""} />} calls={calls}>
      <Menu
        label="Actions for these keys"
        items={[can("kv_delete") && prefix !== "" && deleteAll]}
      />
    </ListStatus>
  );
}

function Count({ list, isWholeStore }: { list: Pages<KvEntry>; isWholeStore: boolean }): ReactNode {
  const { request, can } = usePrimitive();
  const needsTotal = list.hasMore && isWholeStore && can("kv_get");
  const total = useApi<PrimitiveStats>(request("/stats"), { enabled: needsTotal }).data?.items;
  if (needsTotal && total !== undefined) return plural(total, "key");
  return countOf(list, "key");
}

interface SelectedKeysBarProps extends BulkProps {
  keys: ReadonlySet<string>;
  onClear: () => void;
}

export function SelectedKeysBar({ keys, onClear, onDeleted }: SelectedKeysBarProps): ReactNode {
  const dialog = <DeleteKeysDialog keys={keys} onDeleted={onDeleted} />;
  return <SelectionBar count={keys.size} verb="Delete" dialog={dialog} onClear={onClear} />;
}
