import { dataRead } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { pageOf } from "@/lib/core/pages";
import { listQueues } from "@/lib/types/queue/read";
import { ListQueues, QueueInfo } from "@/lib/types/queue/schemas";

export const GET = route({
  summary: "List queues, with their jobs counted by state",
  action: "queue.list",
  access: dataRead("queue", "queue_receive"),
  query: ListQueues,
  response: pageOf(QueueInfo),
  handle: (ctx, { query }) => listQueues(ctx, query),
});
