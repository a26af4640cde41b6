import { LockKeyhole } from "lucide-react";
import type { ReactNode } from "react";
import { usePages } from "@/components/api/queries";
import { usePrimitive } from "@/components/primitive/context";
import { SearchInput } from "@/components/ui/fields";
import { Toolbar } from "@/components/ui/layout";
import { countOf, ListStatus } from "@/components/ui/list-status";
import { RowName } from "@/components/ui/names";
import { Empty, ListStates, NotAllowed } from "@/components/ui/states";
import { Ago } from "@/components/ui/time";
import { useFilter } from "@/components/ui/url-state";
import { VirtualList } from "@/components/ui/virtual-list";
import type { SecretInfo } from "@/lib/types/vault/schemas";

interface Props {
  selected: string | null;
  onOpen: (name: string) => unknown;
}

export function SecretList({ selected, onOpen }: Props): ReactNode {
  const { request, can } = usePrimitive();
  const [prefix, setPrefix] = useFilter("prefix");
  const canList = can("vault_list");
  const call = request("/secrets", { query: { prefix } });
  const list = usePages<SecretInfo>(call, { enabled: canList });
  return (
    <>
      <Toolbar>
        <form
          className="flex min-w-0 flex-1"
          onSubmit={(event) => {
            event.preventDefault();
            onOpen(list.items.find(({ name }) => name.startsWith(prefix))?.name ?? prefix);
          }}
        >
          <SearchInput
            label={canList ? "Search by prefix" : "Open a secret by name"}
            value={prefix}
            onChange={setPrefix}
            className="font-mono"
          />
        </form>
      </Toolbar>
      {canList ? (
        <ListStates
          list={list}
          onClearFilters={prefix !== "" && (() => setPrefix(""))}
          empty={
            <Empty icon={LockKeyhole} title="No secrets yet">
              {can("vault_write") && "Add one with New secret, or paste a .env file."}
            </Empty>
          }
        >
          <VirtualList
            key={prefix}
            label="Secrets"
            list={list}
            keyOf={({ name }) => name}
            selected={selected}
            onOpen={({ name }) => onOpen(name)}
          >
            {({ name, updated_at }) => (
              <>
                <RowName name={name} />
                <span className="ml-auto text-muted text-xs">
                  <Ago at={updated_at} />
                </span>
              </>
            )}
          </VirtualList>
        </ListStates>
      ) : (
        <NotAllowed needs="vault_list" />
      )}
      <ListStatus count={countOf(list, "secret")} calls={{ "List these secrets": call }} />
    </>
  );
}
