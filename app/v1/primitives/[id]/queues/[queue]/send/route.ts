import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { Jobs, QueueParams, Send } from "@/lib/types/queue/schemas";
import { sendJobs } from "@/lib/types/queue/send";

export const POST = route({
  summary: "Send jobs, all or none",
  action: "queue.send",
  access: dataCall("queue", "queue_send"),
  params: QueueParams,
  body: Send,
  response: Jobs,
  handle: (ctx, { params, body }) => sendJobs(ctx, params.queue, body.jobs),
});
