import { LockKeyhole } from "lucide-react";
import type { ReactNode } from "react";
import { usePages } from "@/components/api/queries";
import { ListSearch } from "@/components/list/list-search";
import { countOf, ListStatus } from "@/components/list/list-status";
import { RowFacts, RowName } from "@/components/list/row-parts";
import { VirtualList } from "@/components/list/virtual-list";
import { usePrimitive } from "@/components/primitive/context";
import { NewButton } from "@/components/ui/dialog";
import { Empty } from "@/components/ui/states";
import { Ago } from "@/components/ui/time";
import { useFilter } from "@/components/ui/url-state";
import type { SecretInfo } from "@/lib/types/vault/schemas";
import { SecretDialog } from "./secret-dialog";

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
      <ListSearch
        label={canList ? "Search by prefix" : "Open a secret by name"}
        value={prefix}
        onChange={setPrefix}
        list={canList ? list : undefined}
        onEnter={(first) => onOpen(first?.name ?? prefix)}
      >
        {can("vault_write") && (
          <NewButton dialog={<SecretDialog onSaved={onOpen} />}>New secret</NewButton>
        )}
      </ListSearch>
      <VirtualList
        scope={prefix}
        label="Secrets"
        list={list}
        keyOf={({ name }) => name}
        selected={selected}
        onOpen={({ name }) => onOpen(name)}
        needs="vault_list"
        onClearFilters={prefix !== "" && (() => setPrefix(""))}
        empty={
          <Empty icon={LockKeyhole} title="No secrets yet">
            {can("vault_write") && "Add one with New secret, or paste a .env file."}
          </Empty>
        }
      >
        {({ name, updated_at }) => (
          <>
            <RowName name={name} />
            <RowFacts>
              <Ago at={updated_at} />
            </RowFacts>
          </>
        )}
      </VirtualList>
      <ListStatus count={countOf(list, "secret")} calls={{ "List these secrets": call }} />
    </>
  );
}
