import { ApiError, atIndex } from "@/lib/core/errors";
import { Pace } from "@/lib/core/pace";
import type { PrimitiveType, Tool } from "@/lib/core/tools";
import { type BlobHold, withHold } from "@/lib/primitives/content/blobs";
import { applyWrite } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import {
  loadPrimitive,
  type PrimitiveContext,
  requireUnexpired,
  requireUnpaused,
} from "@/lib/primitives/rows";
import { inTurn } from "@/lib/primitives/turns";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { Reader, Writer } from "@/lib/store/store";
import type { Change } from "@/lib/workspace/audit";
import { type Context, requireTools, writeAnswer } from "@/lib/workspace/callers";
import { meter } from "@/lib/workspace/meter";

/** One operation of a transaction, ready to run. Each type makes its own from their fields. */
export interface Operation<Result = unknown> {
  primitive: string;
  /** Such as `kv.set`; the audit log calls it that too. */
  op: `${PrimitiveType}.${string}`;
  tool: Tool;
  /** Slow work, done before the write begins. The hold lasts until it has ended. */
  prepare?(hold: BlobHold): Promise<void>;
  apply(draft: Draft, ctx: PrimitiveContext): Promise<Result>;
  /** Nothing if it changed nothing. */
  changeOf(result: Result): Change | undefined;
}

/** Makes every operation's access checks, in the order that its own route would. */
export async function admitOperations(
  tx: Reader,
  { app, caller }: Context,
  operations: readonly Operation[],
): Promise<PrimitiveRow[]> {
  const primitives: PrimitiveRow[] = [];
  for (const [index, { primitive: id, op, tool }] of operations.entries()) {
    await atIndex("operations", index, async () => {
      const primitive = requireUnexpired(await loadPrimitive(tx, id, caller), app.now());
      if (!op.startsWith(`${primitive.type}.`)) {
        throw new ApiError(
          "wrong_type",
          `${op} does not apply to a primitive of type ${primitive.type}`,
        );
      }
      requireTools(caller, [tool]);
      primitives.push(requireUnpaused(primitive));
      if (primitive.group_name !== primitives[0]?.group_name) {
        throw new ApiError("invalid_request", "primitive: must be in the same group as the others");
      }
    });
  }
  return primitives;
}

export async function runTransaction(
  ctx: Context,
  operations: readonly Operation[],
): Promise<{ data: unknown[] }> {
  const { app } = ctx;
  const primitives = await app.store.read((tx) => admitOperations(tx, ctx, operations));
  const steps = operations.map((operation, index) => ({
    operation,
    ctx: {
      app,
      caller: ctx.caller,
      action: operation.op,
      primitive: primitives[index] as PrimitiveRow,
    },
  }));

  async function applyAll(tx: Writer): Promise<{ data: unknown[] }> {
    const data: unknown[] = [];
    const pace = new Pace();
    for (const [index, { operation, ctx }] of steps.entries()) {
      const apply = (): Promise<unknown> =>
        applyWrite(tx, ctx, operation.changeOf, (draft) => operation.apply(draft, ctx));
      data.push(await atIndex("operations", index, apply));
      await pace.breathe();
    }
    return { data };
  }

  let failed = true;
  try {
    const answer = await withHold(app, async (hold) => {
      for (const operation of operations) await operation.prepare?.(hold);
      return inTurn(
        app,
        primitives.map(({ id }) => id),
        () => writeAnswer(ctx, applyAll, primitives[0]),
      );
    });
    failed = false;
    return answer;
  } finally {
    meter(app).countOperation(primitives[0] as PrimitiveRow, failed);
  }
}
