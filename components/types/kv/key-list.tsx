import { Binary, Braces } from "lucide-react";
import type { ReactNode } from "react";
import { usePages } from "@/components/api/queries";
import { UnsavedDot } from "@/components/editing/save-controls";
import { ListSearch } from "@/components/list/list-search";
import { countOf, ListStatus } from "@/components/list/list-status";
import { RowFacts, RowName } from "@/components/list/row-parts";
import { SelectionBar } from "@/components/list/selection-bar";
import { useTicks } from "@/components/list/use-ticks";
import { VirtualList } from "@/components/list/virtual-list";
import { usePrimitive } from "@/components/primitive/context";
import { useItemCount } from "@/components/primitive/use-item-count";
import { NewButton } from "@/components/ui/dialog";
import { formatBytes, plural } from "@/components/ui/format";
import { Menu, removal } from "@/components/ui/menu";
import { Empty } from "@/components/ui/states";
import { Expiring } from "@/components/ui/time";
import { useFilter } from "@/components/ui/url-state";
import type { KvEntry } from "@/lib/types/kv/schemas";
import { DeleteKeysDialog, DeletePrefixDialog } from "./delete-dialogs";
import { KeyDetail } from "./editors";
import { NewKeyDialog } from "./new-key-dialog";
import { useExampleSet, useKeyRequest } from "./requests";

interface Props {
  selected: string | null;
  onOpen: (key: string | null) => unknown;
}

export function KeyList({ selected, onOpen }: Props): ReactNode {
  const { request, can } = usePrimitive();
  const [prefix, setPrefix] = useFilter("prefix");
  const call = request("/keys", { query: { prefix, sizes: true } });
  const canList = can("kv_list");
  const list = usePages<KvEntry>(call, { enabled: canList });
  const ticks = useTicks(list.items, ({ key }) => key);
  const total = useItemCount(list.hasMore && prefix === "");
  const example = useExampleSet();
  KeyDetail.usePreload(!list.isPending);

  function search(text: string): void {
    setPrefix(text);
    ticks.clear();
  }

  function onDeleted(wasDeleted: (key: string) => boolean): void {
    ticks.clear();
    if (selected && wasDeleted(selected)) onOpen(null);
  }

  return (
    <>
      <ListSearch
        label={canList ? "Search by prefix" : "Open a key by name"}
        value={prefix}
        onChange={search}
        list={canList ? list : undefined}
        onEnter={(first) => onOpen(first?.key ?? (prefix || null))}
      >
        {can("kv_set") && (
          <NewButton dialog={<NewKeyDialog prefix={prefix} onCreated={onOpen} />}>
            New key
          </NewButton>
        )}
      </ListSearch>
      <VirtualList
        label="Keys"
        list={list}
        needs="kv_list"
        scope={prefix}
        keyOf={({ key }) => key}
        selected={selected}
        onOpen={({ key }) => onOpen(key)}
        ticks={can("kv_delete") && ticks}
        onClearFilters={prefix !== "" && (() => search(""))}
        empty={
          <Empty icon={Braces} title="No keys yet">
            {can("kv_set") && "Add one with New key."}
          </Empty>
        }
      >
        {(entry) => <KeyRow entry={entry} />}
      </VirtualList>
      {ticks.items.length > 0 ? (
        <SelectionBar
          ticks={ticks}
          dialog={
            <DeleteKeysDialog names={ticks.items.map(({ key }) => key)} onDeleted={onDeleted} />
          }
        />
      ) : (
        <ListStatus
          count={total === undefined ? countOf(list, "key") : plural(total, "key")}
          calls={{ "List these keys": canList && call, "Set a key": example }}
        >
          <Menu
            label="Actions for these keys"
            items={[
              can("kv_delete") &&
                prefix !== "" &&
                removal(
                  "Delete all with this prefix",
                  <DeletePrefixDialog prefix={prefix} onDeleted={onDeleted} />,
                ),
            ]}
          />
        </ListStatus>
      )}
    </>
  );
}

function KeyRow({ entry }: { entry: KvEntry }): ReactNode {
  const { key, encoding, expires_at, size } = entry;
  return (
    <>
      <RowName name={key} />
      <UnsavedDot id={useKeyRequest()(key).path} />
      <RowFacts>
        <Expiring at={expires_at} />
        {encoding === "bytes" && <Binary aria-label="bytes" className="size-3.5" />}
        {size !== undefined && formatBytes(size)}
      </RowFacts>
    </>
  );
}
