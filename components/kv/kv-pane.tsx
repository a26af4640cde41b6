import type { ReactNode } from "react";
import { usePrimitive } from "@/components/primitive/context";
import { SplitView } from "@/components/ui/layout";
import { NothingOpen } from "@/components/ui/nothing-open";
import { NotAllowed } from "@/components/ui/states";
import { useSelection } from "@/components/ui/url-state";
import { KeyDetail } from "./editors";
import { KeyList } from "./key-list";
import { useExampleSet } from "./requests";

export function KvPane(): ReactNode {
  const { can } = usePrimitive();
  const [key, select] = useSelection("key");
  function close(): void {
    select(null);
  }
  return (
    <SplitView
      list={<KeyList selected={key} onOpen={select} />}
      detail={
        key &&
        (can("kv_get") ? (
          <KeyDetail key={key} name={key} onDeleted={close} />
        ) : (
          <NotAllowed needs="kv_get" />
        ))
      }
      placeholder={
        <NothingOpen
          title="No key is open"
          calls={{ "Set a key from a terminal": useExampleSet() }}
        >
          In the list, arrows move, Enter opens and Space selects.
        </NothingOpen>
      }
      onClose={close}
    />
  );
}
