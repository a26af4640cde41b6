import { useQuery } from "@tanstack/react-query";
import { Ghost, RotateCcw, Trash2 } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { queryKeyOf, useAction } from "@/components/api/queries";
import { api, encodeSegment, orMissing } from "@/components/api/request";
import { usePrimitive } from "@/components/primitive/context";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy";
import { CurlButton } from "@/components/ui/curl";
import { DialogButton } from "@/components/ui/dialog";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { JsonEditor } from "@/components/ui/json-editor";
import { formatJson } from "@/components/ui/json-text";
import { Facts, Toolbar } from "@/components/ui/layout";
import { Empty, Loaded } from "@/components/ui/states";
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
  const query = useQuery({
    queryKey: queryKeyOf(request),
    queryFn: ({ signal }) => orMissing(api<Job>(request, signal)),
    ...LIVE,
  });
  const redriveCall = queueRequest("/redrive", { method: "POST", body: { ids: [id] } });
  const redrive = useAction(() => api(redriveCall), { done: "Job redriven" });
  const deleteCall = { ...request, method: "DELETE" } as const;
  const confirmDelete = (
    <ConfirmDialog
      title="Delete this job?"
      description="It will not be delivered again. Only an earlier snapshot can bring it back."
      submit="Delete"
      done="Job deleted"
      action={() => api(deleteCall).then(onDeleted)}
    />
  );
  return (
    <Loaded query={query}>
      {(job) =>
        job ? (
          <>
            <Toolbar className="flex-nowrap gap-0 border-b-0 pr-2 pb-0">
              <h3 className="mr-1 truncate font-mono font-semibold">{id}</h3>
              <CopyButton text={id} label="Copy the job's id" className="mr-auto" />
              {canManage && job.state === "dead" && (
                <Button
                  variant="ghost"
                  icon={RotateCcw}
                  busy={redrive.isPending}
                  onClick={() => redrive.mutate()}
                >
                  Redrive
                </Button>
              )}
              <CurlButton
                label="Show the job as curl"
                calls={{
                  "Get this job": request,
                  "Redrive it": canManage && job.state === "dead" && redriveCall,
                  "Delete it": canManage && deleteCall,
                }}
              />
              {canManage && (
                <DialogButton
                  variant="ghost"
                  icon={Trash2}
                  label="Delete job"
                  dialog={confirmDelete}
                />
              )}
            </Toolbar>
            <JobFacts job={job} />
            <Body json={job.body?.text ?? ""} />
          </>
        ) : (
          <Empty icon={Ghost} title="No such job">
            <code>{id}</code> was acked or deleted, or was never sent.
          </Empty>
        )
      }
    </Loaded>
  );
}

function JobFacts({ job }: { job: Job }): ReactNode {
  return (
    <Toolbar className="min-h-0 pt-0">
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
    </Toolbar>
  );
}

function Body({ json }: { json: string }): ReactNode {
  return <JsonEditor label="Body" value={useMemo(() => formatJson(json), [json])} />;
}
