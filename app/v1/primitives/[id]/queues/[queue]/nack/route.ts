import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { nackJobs } from "@/lib/types/queue/receipts";
import { Nack, QueueParams, Receipts } from "@/lib/types/queue/schemas";

export const POST = route({
  summary: "Give jobs back as failed, to be retried or to die",
  action: "queue.nack",
  access: dataCall("queue", "queue_receive"),
  params: QueueParams,
  body: Nack,
  response: Receipts,
  handle: (ctx, { params, body }) => nackJobs(ctx, params.queue, body),
});
