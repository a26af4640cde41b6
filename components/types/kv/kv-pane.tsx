import type { ReactNode } from "react";
import { NothingOpen } from "@/components/item/placeholders";
import { SplitView } from "@/components/item/split-view";
import { usePrimitive } from "@/components/primitive/context";
import { NotAllowed } from "@/components/ui/states";
import { useSelection } from "@/components/ui/url-state";
import { KeyDetail } from "./editors";
import { KeyList } from "./key-list";
import { useExampleSet } from "./requests";

export function KvPane(): ReactNode {
  const { can } = usePrimitive();
  const [key, select, close] = useSelection("key");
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
        <NothingOpen noun="key" calls={{ "Set a key from a terminal": useExampleSet() }} />
      }
      onClose={close}
    />
  );
}
