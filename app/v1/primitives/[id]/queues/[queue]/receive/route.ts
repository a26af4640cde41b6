import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { receiveJobs } from "@/lib/types/queue/receive";
import { Jobs, QueueParams, Receive } from "@/lib/types/queue/schemas";

export const POST = route({
  summary: "Lease the next ready jobs, waiting for one if asked to",
  action: "queue.receive",
  access: dataCall("queue", "queue_receive"),
  params: QueueParams,
  body: Receive,
  response: Jobs,
  waits: true,
  handle: (ctx, { params, body, request }) =>
    receiveJobs(ctx, params.queue, body, request.signal()),
});
