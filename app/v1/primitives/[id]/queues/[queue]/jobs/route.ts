import { dataRead } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { pageOf } from "@/lib/core/pages";
import { listJobs } from "@/lib/types/queue/read";
import { Job, ListJobs, QueueParams } from "@/lib/types/queue/schemas";

export const GET = route({
  summary: "List jobs without leasing them",
  action: "queue.jobs",
  access: dataRead("queue", "queue_receive"),
  params: QueueParams,
  query: ListJobs,
  response: pageOf(Job),
  handle: (ctx, { params, query }) => listJobs(ctx, params.queue, query),
});
