import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { redriveJobs } from "@/lib/types/queue/redrive";
import { QueueParams, Redrive, Redriven } from "@/lib/types/queue/schemas";

export const POST = route({
  summary: "Make dead jobs ready again, with no attempts",
  action: "queue.redrive",
  access: dataCall("queue", "queue_manage"),
  params: QueueParams,
  body: Redrive,
  response: Redriven,
  handle: (ctx, { params, body }) => redriveJobs(ctx, params.queue, body.ids),
});
