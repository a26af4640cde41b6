import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { ackJobs } from "@/lib/types/queue/receipts";
import { Ack, QueueParams, Receipts } from "@/lib/types/queue/schemas";

export const POST = route({
  summary: "Finish jobs, which deletes them",
  action: "queue.ack",
  access: dataCall("queue", "queue_receive"),
  params: QueueParams,
  body: Ack,
  response: Receipts,
  handle: (ctx, { params, body }) => ackJobs(ctx, params.queue, body.receipts),
});
