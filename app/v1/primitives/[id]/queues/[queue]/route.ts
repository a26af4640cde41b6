import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { purgeQueue } from "@/lib/types/queue/delete";
import { countJobs } from "@/lib/types/queue/read";
import { DeletedJobs, QueueInfo, QueueParams } from "@/lib/types/queue/schemas";

export const GET = route({
  summary: "Count a queue's jobs by state",
  action: "queue.count",
  access: dataCall("queue", "queue_receive"),
  params: QueueParams,
  response: QueueInfo,
  handle: (ctx, { params }) => countJobs(ctx, params.queue),
});

export const DELETE = route({
  summary: "Delete a queue and all its jobs",
  action: "queue.purge",
  access: dataCall("queue", "queue_manage"),
  params: QueueParams,
  response: DeletedJobs,
  handle: (ctx, { params }) => purgeQueue(ctx, params.queue),
});
