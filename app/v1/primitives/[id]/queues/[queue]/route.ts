import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { purgeQueue } from "@/lib/types/queue/manage";
import { readQueue } from "@/lib/types/queue/read";
import { DeletedJobs, QueueInfo, QueueParams } from "@/lib/types/queue/schemas";

export const GET = route({
  summary: "Count a queue's jobs by state",
  action: "queue.count",
  access: dataCall("queue", "queue_receive"),
  params: QueueParams,
  response: QueueInfo,
  handle: (ctx, { params }) => readQueue(ctx, params.queue, (queue) => queue.count()),
});

export const DELETE = route({
  summary: "Delete a queue and all its jobs",
  action: "queue.purge",
  access: dataCall("queue", "queue_manage"),
  params: QueueParams,
  response: DeletedJobs,
  handle: async (ctx, { params }) => ({ deleted: await purgeQueue(ctx, params.queue) }),
});
