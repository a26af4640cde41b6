import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { extendLeases } from "@/lib/types/queue/receipts";
import { Extend, QueueParams, Receipts } from "@/lib/types/queue/schemas";

export const POST = route({
  summary: "Renew leases",
  action: "queue.extend",
  access: dataCall("queue", "queue_receive"),
  params: QueueParams,
  body: Extend,
  response: Receipts,
  handle: (ctx, { params, body }) => extendLeases(ctx, params.queue, body),
});
