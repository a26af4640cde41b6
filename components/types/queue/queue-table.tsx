import { ListOrdered } from "lucide-react";
import type { ReactNode } from "react";
import { usePages } from "@/components/api/queries";
import { countOf, ListStatus } from "@/components/list/list-status";
import { actionsColumn, type Column, RowLink, Table } from "@/components/list/table";
import { usePaneHref, usePrimitive } from "@/components/primitive/context";
import { formatCount } from "@/components/ui/format";
import { Toolbar } from "@/components/ui/layout";
import { Empty } from "@/components/ui/states";
import type { JobState, QueueInfo } from "@/lib/types/queue/schemas";
import { QueueMenu } from "./queue-menu";
import { LIVE, useExampleCalls } from "./requests";
import { SendButton } from "./send-dialog";
import { STATE_NAMES, STATES } from "./states";

function countColumn(state: JobState): Column<QueueInfo> {
  const color = state === "dead" ? "text-danger" : undefined;
  return {
    header: STATES[state].label,
    className: "justify-end tabular-nums max-md:min-w-11 max-md:-ml-2 md:w-24",
    cell: (queue) => (
      <span className={queue[state] === 0 ? "text-muted" : color}>{formatCount(queue[state])}</span>
    ),
  };
}

export function QueueTable(): ReactNode {
  const { request, can } = usePrimitive();
  const paneHref = usePaneHref();
  const listRequest = request("/queues");
  const canRead = can("queue_receive");
  const list = usePages<QueueInfo>(listRequest, { ...LIVE, enabled: canRead });
  const calls = { "List the queues": canRead && listRequest, ...useExampleCalls("jobs") };
  const name: Column<QueueInfo> = {
    header: "Queue",
    className: "flex-1",
    cell: ({ name }) => <RowLink href={paneHref({ queue: name })}>{name}</RowLink>,
  };
  const menu = actionsColumn<QueueInfo>((queue) => <QueueMenu queue={queue} />);
  return (
    <>
      <Toolbar>
        <h2 className="flex-1 font-semibold text-base">Queues</h2>
        <SendButton />
      </Toolbar>
      <Table
        label="Queues"
        list={list}
        keyOf={({ name }) => name}
        columns={[name, ...STATE_NAMES.map(countColumn), can("queue_manage") && menu]}
        needs="queue_receive"
        empty={
          <Empty icon={ListOrdered} title="No queues yet">
            A queue is made by the first job that is sent to it.
          </Empty>
        }
      />
      <ListStatus count={countOf(list, "queue")} calls={calls} />
    </>
  );
}
