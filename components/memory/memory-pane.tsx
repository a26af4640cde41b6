import { MousePointerClick } from "lucide-react";
import type { ReactNode } from "react";
import { usePrimitive } from "@/components/primitive/context";
import { SplitView } from "@/components/ui/layout";
import { Empty, NotAllowed } from "@/components/ui/states";
import { useSelection } from "@/components/ui/url-state";
import { MemoryDetail } from "./memory-detail";
import { MemoryList } from "./memory-list";
import { useSearch } from "./use-search";

export function MemoryPane(): ReactNode {
  const { can } = usePrimitive();
  const search = useSearch();
  const [id, select] = useSelection("memory");
  function close(): void {
    select(null);
  }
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
        <Empty icon={MousePointerClick} title="No memory is open">
          Ask a question to see what an agent would recall, and with what scores.
        </Empty>
      }
      onClose={close}
    />
  );
}
