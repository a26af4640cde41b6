import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { usePages } from "@/components/api/queries";
import { ListStatus } from "@/components/list/list-status";
import { RowFacts } from "@/components/list/row-parts";
import { VirtualList } from "@/components/list/virtual-list";
import { plural } from "@/components/ui/format";
import { Empty } from "@/components/ui/states";
import { Ago } from "@/components/ui/time";
import { KIB } from "@/lib/core/limits";
import type { Job, JobState } from "@/lib/types/queue/schemas";
import { LIVE, useExampleCalls, useQueueRequest } from "./requests";
import { StateBadge } from "./states";

/** The list is read again and again, so a larger body loads only when its job is opened. */
const MAX_LISTED_BODY_BYTES = 2 * KIB;

interface Props {
  queue: string;
  state: JobState | undefined;
  count: number | undefined;
  selected: string | null;
  onOpen: (id: string) => unknown;
}

export function JobList({ queue, state, count, selected, onOpen }: Props): ReactNode {
  const query = { state, max_body_bytes: MAX_LISTED_BODY_BYTES };
  const listRequest = useQueueRequest()(queue)("/jobs", { query, exact: ["body"] });
  const list = usePages<Job>(listRequest, LIVE);
  const calls = { "List these jobs": listRequest, ...useExampleCalls(queue) };
  return (
    <>
      <VirtualList
        label="Jobs"
        list={list}
        keyOf={({ id }) => id}
        selected={selected}
        onOpen={({ id }) => onOpen(id)}
        empty={
          <Empty icon={Inbox} title={state ? `No ${state} jobs` : "No jobs"}>
            Jobs show here as they arrive, and leave when they are acked.
          </Empty>
        }
      >
        {(job) => <JobRow job={job} />}
      </VirtualList>
      <ListStatus count={count !== undefined && plural(count, "job")} calls={calls} />
    </>
  );
}

function JobRow({ job }: { job: Job }): ReactNode {
  return (
    <>
      <span className="flex w-15 shrink-0">
        <StateBadge state={job.state} />
      </span>
      {job.body ? (
        <span className="truncate font-mono text-xs">{job.body.text}</span>
      ) : (
        <span className="truncate text-muted text-xs">A large body</span>
      )}
      <RowFacts>
        <Ago at={job.created_at} />
      </RowFacts>
    </>
  );
}
