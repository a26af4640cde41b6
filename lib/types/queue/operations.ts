import { ApiError } from "@/lib/core/errors";
import { operationFields } from "@/lib/primitives/time-travel/schemas";
import type { Operation } from "@/lib/primitives/time-travel/transaction";
import { applyAck, changeOfReceipts } from "./receipts";
import { Ack, type Job, QueueParams, type Receipts, Send } from "./schemas";
import { applySend, changeOfSend } from "./send";

export const QUEUE_OPERATIONS = [
  Send.extend({ ...operationFields("queue.send"), ...QueueParams.shape }).transform(
    ({ primitive, op, queue, jobs }): Operation<{ data: Job[] }> => ({
      primitive,
      op,
      tool: "queue_send",
      apply: async (draft, { caller }) => ({ data: await applySend(draft, queue, jobs, caller) }),
      changeOf: (sent) => changeOfSend(queue, sent),
    }),
  ),
  Ack.extend({ ...operationFields("queue.ack"), ...QueueParams.shape }).transform(
    ({ primitive, op, queue, receipts }): Operation<Receipts> => ({
      primitive,
      op,
      tool: "queue_receive",
      async apply(draft) {
        const result = await applyAck(draft, queue, receipts);
        // The job is someone else's now, so the results that came with it must not be written.
        const stale = receipts.findIndex((receipt) => result.stale.includes(receipt));
        if (stale >= 0) throw new ApiError("precondition_failed", `receipts[${stale}]: is stale`);
        return result;
      },
      changeOf: (result) => changeOfReceipts(queue, result),
    }),
  ),
] as const;
