import { MousePointerClick } from "lucide-react";
import type { ReactNode } from "react";
import { usePrimitive } from "@/components/primitive/context";
import { CurlSnippets } from "@/components/ui/curl";
import { SplitView } from "@/components/ui/layout";
import { Empty, NotAllowed } from "@/components/ui/states";
import { useSelection } from "@/components/ui/url-state";
import { KeyDetail } from "./key-detail";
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
      placeholder={<NothingOpen />}
      onClose={close}
    />
  );
}

function NothingOpen(): ReactNode {
  return (
    <div className="m-auto w-full max-w-xl px-6 pb-10">
      <Empty icon={MousePointerClick} title="No key is open">
        In the list, arrows move, Enter opens and Space selects.
      </Empty>
      <CurlSnippets calls={{ "Set a key from a terminal": useExampleSet() }} />
    </div>
  );
}
