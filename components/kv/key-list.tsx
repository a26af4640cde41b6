import { Binary, Braces, Plus, RefreshCw, Timer, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Pages, useApi, usePages, useRefresh } from "@/components/api/queries";
import { usePrimitive } from "@/components/primitive/context";
import { Button } from "@/components/ui/button";
import { CurlButton } from "@/components/ui/curl";
import { DialogButton } from "@/components/ui/dialog";
import { useHasDraft } from "@/components/ui/drafts";
import { SearchInput } from "@/components/ui/fields";
import { formatBytes, formatCount, plural } from "@/components/ui/format";
import { StatusBar, Toolbar } from "@/components/ui/layout";
import { Menu } from "@/components/ui/menu";
import { Empty, ListStates, NotAllowed } from "@/components/ui/states";
import { Countdown } from "@/components/ui/time";
import { useFilter } from "@/components/ui/url-state";
import { VirtualList } from "@/components/ui/virtual-list";
import type { PrimitiveStats } from "@/lib/primitives/schemas";
import type { KvEntry } from "@/lib/types/kv/schemas";
import { DeleteKeysDialog, DeletePrefixDialog } from "./delete-dialogs";
import { NewKeyDialog } from "./new-key-dialog";
import { useKeyRequest } from "./requests";

const NONE: ReadonlySet<string> = new Set();

interface Props {
  selected: string | null;
  onOpen: (key: string | null) => unknown;
}

export function KeyList({ selected, onOpen }: Props): ReactNode {
  const { request, can } = usePrimitive();
  const keyRequest = useKeyRequest();
  const refresh = useRefresh();
  const [prefix, setPrefix] = useFilter("prefix");
  const [ticked, setTicked] = useState(NONE);
  const listRequest = request("/keys", { query: { prefix, sizes: true } });
  const list = usePages<KvEntry>(listRequest, { enabled: can("kv_list") });

  function search(text: string): void {
    setPrefix(text);
    // Otherwise a bulk delete would take keys that are no longer in sight.
    setTicked(NONE);
  }
  function onDeleted(wasDeleted: (key: string) => boolean): void {
    setTicked(NONE);
    if (selected && wasDeleted(selected)) onOpen(null);
  }

  const newKey = <NewKeyDialog prefix={prefix} onCreated={onOpen} />;
  const calls = {
    "List these keys": listRequest,
    "Set a key": { ...keyRequest(`${prefix}hello`), method: "PUT", body: { value: "world" } },
  } as const;
  return (
    <>
      <Toolbar className="flex-nowrap">
        <form
          className="flex min-w-0 flex-1"
          onSubmit={(event) => {
            event.preventDefault();
            const first = list.isPrevious ? undefined : list.items[0];
            onOpen(first?.key ?? prefix);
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
              {can("kv_set") && "Add one with New key, or with the curl command below."}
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
        <StatusBar className="gap-1 pr-2">
          <span className="flex-1 text-ink">{formatCount(ticked.size)} selected</span>
          <Button variant="ghost" onClick={() => setTicked(NONE)}>
            Clear
          </Button>
          <DialogButton
            icon={Trash2}
            className="text-danger"
            dialog={<DeleteKeysDialog keys={ticked} onDeleted={onDeleted} />}
          >
            Delete selected
          </DialogButton>
        </StatusBar>
      ) : (
        <StatusBar className="gap-0 pr-2">
          <span className="flex-1">{can("kv_list") && <Count list={list} prefix={prefix} />}</span>
          <Button variant="ghost" icon={RefreshCw} label="Refresh" onClick={refresh} />
          <CurlButton calls={calls} label="Show the list as curl" />
          <Menu
            label="Actions for these keys"
            items={[
              can("kv_delete") &&
                prefix !== "" && {
                  label: "Delete all with this prefix",
                  icon: Trash2,
                  danger: true,
                  dialog: <DeletePrefixDialog prefix={prefix} onDeleted={onDeleted} />,
                },
            ]}
          />
        </StatusBar>
      )}
    </>
  );
}

function Count({ list, prefix }: { list: Pages<KvEntry>; prefix: string }): ReactNode {
  const { request, can } = usePrimitive();
  const needsTotal = list.hasMore && prefix === "" && can("kv_get");
  const total = useApi<PrimitiveStats>(request("/stats"), { enabled: needsTotal }).data?.items;
  if (list.isPending || list.error) return null;
  if (needsTotal && total !== undefined) return plural(total, "key");
  return `${list.hasMore ? "Over " : ""}${plural(list.items.length, "key")}`;
}

function KeyRow({ entry }: { entry: KvEntry }): ReactNode {
  const { key, encoding, expires_at, size } = entry;
  const hasDraft = useHasDraft(useKeyRequest()(key).path);
  return (
    <>
      <span title={key} className="overflow-hidden text-ellipsis whitespace-pre font-mono text-xs">
        {key}
      </span>
      {hasDraft && (
        <span
          role="img"
          aria-label="unsaved"
          className="size-1.5 shrink-0 rounded-full bg-warning"
        />
      )}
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
