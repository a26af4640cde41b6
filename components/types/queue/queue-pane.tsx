import type { ReactNode } from "react";
import { usePrimitive } from "@/components/primitive/context";
import { useSelection } from "@/components/ui/url-state";
import { QueueTable } from "./queue-table";
import { QueueView } from "./queue-view";

export function QueuePane(): ReactNode {
  const { can } = usePrimitive();
  const [queue] = useSelection("queue");
  return queue && can("queue_receive") ? <QueueView key={queue} queue={queue} /> : <QueueTable />;
}
