import { RotateCcw } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { useAction, useItem } from "@/components/api/queries";
import type { ApiRequest } from "@/components/api/request";
import { api, encodeSegment } from "@/components/api/request";
import { JsonEditor } from "@/components/editing/json-editor";
import { formatJson } from "@/components/editing/json-text";
import { DeleteDialog } from "@/components/item/delete-dialog";
import { ItemHeader } from "@/components/item/item-header";
import { Missing } from "@/components/item/placeholders";
import { usePrimitive } from "@/components/primitive/context";
import { Button } from "@/components/ui/button";
import { Facts } from "@/components/ui/facts";
import { Loaded } from "@/components/ui/states";
import { Ago, Countdown } from "@/components/ui/time";
import type { Job } from "@/lib/types/queue/schemas";
import { LIVE, useQueueRequest } from "./requests";
import { StateBadge } from "./states";

interface Props {
  queue: string;
  id: string;
  onDeleted: () => void;
}

export function JobDetail({ queue, id, onDeleted }: Props): ReactNode {
  const canManage = usePrimitive().can("queue_manage");
  const queueRequest = useQueueRequest()(queue);
  const request = queueRequest(`/jobs/${encodeSegment(id)}`, { exact: ["body"] });
  const query = useItem<Job>(request, LIVE);
  const redriveCall =
    canManage &&
    query.data?.state === "dead" &&
    queueRequest("/redrive", { method: "POST", body: { ids: [id] } });
  const redrive = useAction((call: ApiRequest) => api(call), { done: "Redrove the job" });
  const deleteCall = { ...request, method: "DELETE" } as const;
  return (
    <Loaded query={query}>
      {(job) =>
        job ? (
          <>
            <ItemHeader
              noun="job"
              name={id}
              actions={
                redriveCall && (
                  <Button
                    variant="ghost"
                    icon={RotateCcw}
                    busy={redrive.isPending}
                    onClick={() => redrive.mutate(redriveCall)}
                  >
                    Redrive
                  </Button>
                )
              }
              calls={{
                "Get this job": request,
                "Redrive it": redriveCall,
                "Delete it": canManage && deleteCall,
              }}
              deleteDialog={
                canManage && (
                  <DeleteDialog
                    noun="job"
                    name={id}
                    loss="It will not be delivered again."
                    action={() => api(deleteCall).then(onDeleted)}
                  />
                )
              }
            >
              <JobFacts job={job} />
            </ItemHeader>
            <Body json={job.body?.text ?? ""} />
          </>
        ) : (
          <Missing noun="job" name={id} fate="was acked, was deleted" />
        )
      }
    </Loaded>
  );
}

function JobFacts({ job }: { job: Job }): ReactNode {
  return (
    <>
      <Facts
        items={{
          State: <StateBadge state={job.state} />,
          "Ready in": job.state === "delayed" && <Countdown to={job.available_at} />,
          "Lease ends in": job.lease_expires_at !== undefined && (
            <Countdown to={job.lease_expires_at} />
          ),
          Attempts: `${job.attempts} of ${job.max_attempts}`,
          Priority: job.priority,
          Sent: <Ago at={job.created_at} />,
          "Deduplication key": job.dedup_key !== undefined && <code>{job.dedup_key}</code>,
        }}
      />
      {job.last_error !== null && (
        <section
          aria-label="Last error"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          tabIndex={0}
          className="max-h-40 w-full overflow-y-auto rounded-md bg-danger-soft px-3 py-2 text-danger text-xs"
        >
          <p className="font-medium">Last error</p>
          <pre className="wrap-anywhere whitespace-pre-wrap">{job.last_error}</pre>
        </section>
      )}
    </>
  );
}

function Body({ json }: { json: string }): ReactNode {
  return <JsonEditor label="Body" value={useMemo(() => formatJson(json), [json])} />;
}
