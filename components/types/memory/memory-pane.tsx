import type { ReactNode } from "react";
import { NothingOpen } from "@/components/item/placeholders";
import { SplitView } from "@/components/item/split-view";
import { usePrimitive } from "@/components/primitive/context";
import { NotAllowed } from "@/components/ui/states";
import { useSelection } from "@/components/ui/url-state";
import { MemoryDetail } from "./memory-detail";
import { MemoryList } from "./memory-list";
import { useExampleRemember } from "./requests";
import { useSearch } from "./use-search";

export function MemoryPane(): ReactNode {
  const { can } = usePrimitive();
  const search = useSearch();
  const [id, select, close] = useSelection("memory");
  return (
    <SplitView
      list={<MemoryList search={search} selected={id} onOpen={select} />}
      detail={
        id &&
        (can("memory_recall") ? (
          <MemoryDetail key={id} id={id} search={search} onForgotten={close} />
        ) : (
          <NotAllowed needs="memory_recall" />
        ))
      }
      placeholder={
        <NothingOpen noun="memory" calls={{ "Remember from a terminal": useExampleRemember() }}>
          Ask a question to see what an agent would recall, and with what scores.
        </NothingOpen>
      }
      onClose={close}
    />
  );
}
