import { z } from "zod";
import { batchOf } from "@/lib/core/fields";
import { FS_OPERATIONS } from "./fs/operations";
import { KV_OPERATIONS } from "./kv/operations";
import { MEMORY_OPERATIONS } from "./memory/operations";
import { QUEUE_OPERATIONS } from "./queue/operations";

const OPERATIONS = [
  ...KV_OPERATIONS,
  ...QUEUE_OPERATIONS,
  ...FS_OPERATIONS,
  ...MEMORY_OPERATIONS,
] as const;

export const OPERATION_NAMES = OPERATIONS.map((operation) => operation.in.shape.op.value);

export const Transaction = z.strictObject({
  operations: batchOf(
    z.discriminatedUnion("op", OPERATIONS, {
      error: ({ code }) =>
        code === "invalid_union" ? `must be one of ${OPERATION_NAMES.join(", ")}` : undefined,
    }),
  ),
});
