import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { purgeQueue } from "@/lib/types/queue/manage";
import { DeletedJobs, QueueParams } from "@/lib/types/queue/schemas";

export const DELETE = route({
  summary: "Delete a queue and all its jobs",
  action: "queue.purge",
  access: dataCall("queue", "queue_manage"),
  params: QueueParams,
  response: DeletedJobs,
  handle: async (ctx, { params }) => ({ deleted: await purgeQueue(ctx, params.queue) }),
});
