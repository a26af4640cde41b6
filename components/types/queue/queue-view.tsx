import type { ReactNode } from "react";
import { useApi } from "@/components/api/queries";
import { NothingOpen } from "@/components/item/placeholders";
import { SplitView } from "@/components/item/split-view";
import { usePaneHref } from "@/components/primitive/context";
import { formatCount } from "@/components/ui/format";
import { Crumb, Toolbar } from "@/components/ui/layout";
import { Segmented } from "@/components/ui/segmented";
import { useFilter, useSelection } from "@/components/ui/url-state";
import type { QueueInfo } from "@/lib/types/queue/schemas";
import { JobDetail } from "./job-detail";
import { JobList } from "./job-list";
import { QueueMenu } from "./queue-menu";
import { LIVE, useExampleCalls, useQueueRequest } from "./requests";
import { SendButton } from "./send-dialog";
import { countJobs, STATE_NAMES, STATES } from "./states";

function filterLabels(info: QueueInfo | undefined): Record<string, string> {
  const labels: Record<string, string> = { "": "All" };
  for (const state of STATE_NAMES) {
    labels[state] = STATES[state].label + (info ? ` ${formatCount(info[state])}` : "");
  }
  return labels;
}

export function QueueView({ queue }: { queue: string }): ReactNode {
  const paneHref = usePaneHref();
  const info = useApi<QueueInfo>(useQueueRequest()(queue)(), LIVE).data;
  const [filter, setFilter] = useFilter("state");
  const [job, select, close] = useSelection("job");
  const send = useExampleCalls(queue)["Send a job"] ?? false;
  const state = STATE_NAMES.find((name) => name === filter);
  return (
    <>
      <Toolbar className="gap-x-4">
        <div className="flex min-w-0 items-center gap-2 max-lg:flex-1">
          <Crumb href={paneHref()}>Queues</Crumb>
          <h2 className="truncate font-semibold text-base">{queue}</h2>
        </div>
        <div className="overflow-x-auto tabular-nums max-lg:order-last max-lg:w-full lg:flex-1">
          <Segmented
            label="State"
            options={filterLabels(info)}
            value={state ?? ""}
            onChange={setFilter}
          />
        </div>
        <div className="flex items-center gap-2">
          <SendButton queue={queue} onSent={select} />
          {info && <QueueMenu queue={info} onPurged={close} />}
        </div>
      </Toolbar>
      <SplitView
        list={
          <JobList
            key={state}
            queue={queue}
            state={state}
            count={info && (state ? info[state] : countJobs(info))}
            selected={job}
            onOpen={select}
          />
        }
        detail={job && <JobDetail key={job} queue={queue} id={job} onDeleted={close} />}
        placeholder={
          <NothingOpen noun="job" calls={{ "Send a job from a terminal": send }}>
            Looking at a job does not lease it.
          </NothingOpen>
        }
        onClose={close}
      />
    </>
  );
}
