import { dataCall, dataRead } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { deleteJob } from "@/lib/types/queue/delete";
import { getJob } from "@/lib/types/queue/read";
import { DeletedJob, Job, JobParams } from "@/lib/types/queue/schemas";

export const GET = route({
  summary: "Get a job without leasing it",
  action: "queue.get",
  access: dataRead("queue", "queue_receive"),
  params: JobParams,
  response: Job,
  handle: (ctx, { params }) => getJob(ctx, params.queue, params.job),
});

export const DELETE = route({
  summary: "Delete a job in any state",
  action: "queue.delete",
  access: dataCall("queue", "queue_manage"),
  params: JobParams,
  response: DeletedJob,
  handle: (ctx, { params }) => deleteJob(ctx, params.queue, params.job),
});
