import { Binary, Braces, Plus, Timer } from "lucide-react";
import { type ReactNode, useState } from "react";
import { usePages } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { UnsavedDot } from "@/components/editing/save-controls";
import { usePrimitive } from "@/components/primitive/context";
import { DialogButton } from "@/components/ui/dialog";
import { SearchInput } from "@/components/ui/fields";
import { formatBytes } from "@/components/ui/format";
import { Toolbar } from "@/components/ui/layout";
import { RowName } from "@/components/ui/names";
import { Empty, ListStates, NotAllowed } from "@/components/ui/states";
import { Countdown } from "@/components/ui/time";
import { toast } from "@/components/ui/toast";
import { useFilter } from "@/components/ui/url-state";
import { VirtualList } from "@/components/ui/virtual-list";
import type { KvEntry, KvPage } from "@/lib/types/kv/schemas";
import { KeyDetail } from "./editors";
import { ListBar, SelectedKeysBar } from "./list-bar";
import { NewKeyDialog } from "./new-key-dialog";
import { useKeyRequest } from "./requests";

const NONE: ReadonlySet<string> = new Set();

interface Props {
  selected: string | null;
  onOpen: (key: string | null) => unknown;
}

export function KeyList({ selected, onOpen }: Props): ReactNode {
  const { request, can } = usePrimitive();
  const [prefix, setPrefix] = useFilter("prefix");
  const [ticked, setTicked] = useState(NONE);
  const listRequest = request("/keys", { query: { prefix, sizes: true } });
  const list = usePages<KvEntry>(listRequest, { enabled: can("kv_list") });
  KeyDetail.usePreload(!list.isPending);

  function search(text: string): void {
    setPrefix(text);
    // Otherwise a bulk delete would take keys that are no longer in sight.
    setTicked(NONE);
  }
  /** Asks the server, since Enter may come before the list has caught up with the typing. */
  async function openFirstMatch(): Promise<void> {
    const first = request("/keys", { query: { prefix, limit: 1 } });
    const page = can("kv_list") ? await api<KvPage>(first) : undefined;
    onOpen(page?.data[0]?.key ?? (prefix || null));
  }
  function onDeleted(wasDeleted: (key: string) => boolean): void {
    setTicked(NONE);
    if (selected && wasDeleted(selected)) onOpen(null);
  }

  const newKey = <NewKeyDialog prefix={prefix} onCreated={onOpen} />;
  return (
    <>
      <Toolbar className="flex-nowrap">
        <form
          className="flex min-w-0 flex-1"
          onSubmit={(event) => {
            event.preventDefault();
            openFirstMatch().catch(toast.error);
          }}
        >
          <SearchInput
            label={can("kv_list") ? "Search by prefix" : "Open a key by name"}
            value={prefix}
            onChange={search}
            className="font-mono"
          />
        </form>
        {can("kv_set") && (
          <DialogButton variant="primary" icon={Plus} dialog={newKey}>
            New key
          </DialogButton>
        )}
      </Toolbar>
      {can("kv_list") ? (
        <ListStates
          list={list}
          onClearFilters={prefix !== "" && (() => search(""))}
          empty={
            <Empty icon={Braces} title="No keys yet">
              {can("kv_set") && "Add one with New key, or with curl."}
            </Empty>
          }
        >
          <VirtualList
            key={prefix}
            label="Keys"
            list={list}
            keyOf={({ key }) => key}
            selected={selected}
            onOpen={({ key }) => onOpen(key)}
            ticks={can("kv_delete") ? { keys: ticked, onChange: setTicked } : undefined}
          >
            {(entry) => <KeyRow entry={entry} />}
          </VirtualList>
        </ListStates>
      ) : (
        <NotAllowed needs="kv_list" />
      )}
      {ticked.size > 0 ? (
        <SelectedKeysBar keys={ticked} onClear={() => setTicked(NONE)} onDeleted={onDeleted} />
      ) : (
        <ListBar list={list} listRequest={listRequest} prefix={prefix} onDeleted={onDeleted} />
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
      <span className="ml-auto flex shrink-0 items-center gap-2.5 text-muted text-xs tabular-nums">
        {expires_at !== null && (
          <span className="flex items-center gap-1 text-warning">
            <Timer className="size-3" />
            <Countdown to={expires_at} />
          </span>
        )}
        {encoding === "bytes" && <Binary aria-label="bytes" className="size-3.5" />}
        {size !== undefined && formatBytes(size)}
      </span>
    </>
  );
}
