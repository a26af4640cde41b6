import { z } from "zod";
import { route } from "@/lib/api/route";
import { admitOperations, runTransaction } from "@/lib/primitives/time-travel/transaction";
import { Transaction } from "@/lib/types/transaction-schema";

export const POST = route({
  summary: "Run operations on a group's primitives, all or none",
  action: "transaction.run",
  access: { caller: "key", toolsByInput: true },
  body: Transaction,
  response: z.object({ data: z.array(z.unknown()) }),
  idempotent: true,
  admitRepeat: (ctx, { body }) =>
    ctx.app.store.read((tx) => admitOperations(tx, ctx, body.operations)),
  handle: (ctx, { body }) => runTransaction(ctx, body.operations),
});
