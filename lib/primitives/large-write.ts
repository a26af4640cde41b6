import { ApiError } from "@/lib/core/errors";
import { Pace } from "@/lib/core/pace";
import { beginStage, publishStage } from "@/lib/history/heads";
import { loadLine } from "@/lib/history/lines";
import type { LineRow } from "@/lib/store/schema/history";
import type { Lock } from "@/lib/store/store";
import { type Change, recordAudit } from "@/lib/workspace/audit";
import { writeAs } from "@/lib/workspace/callers";
import { guardedBy } from "@/lib/workspace/locks";
import { Draft } from "./draft";
import { loadHead, type PrimitiveContext, requireUnpaused } from "./rows";
import { dropStage, inTurn, loadForWriting, whileStaging } from "./turns";

const SLICE_MS = 8;

/**
 * Work that spans transactions. Each `yield` is a place where one may end, and gives the draft
 * to go on with: `draft = yield`. Hold no scan or view across it. Yield after each small piece.
 */
export type SlicedWork<T> = (draft: Draft) => AsyncGenerator<void, T, Draft>;

/** Thrown to roll back a first try that turns out not to fit in one slice. */
const TOO_LARGE = new Error("too large for one slice");

async function runSlice<T>(
  steps: ReturnType<SlicedWork<T>>,
  draft: Draft,
): Promise<IteratorResult<void, T>> {
  const pace = new Pace(SLICE_MS);
  for (;;) {
    const step = await steps.next(draft);
    if (step.done || pace.isTurnOver) return step;
  }
}

/** Another server drops the stage of one that has lost its lock. */
function requireSameStage(begun: LineRow, now: LineRow): void {
  if (now.is_staged && now.id === begun.id && now.epoch === begun.epoch) return;
  throw new ApiError("unavailable", "the write was cut short, and changed nothing; try again");
}

/** Does sliced work within one write, for a change that is known to be small or must share it. */
export async function runUnsliced<T>(work: SlicedWork<T>, draft: Draft): Promise<T> {
  const steps = work(draft);
  for (const pace = new Pace(); ; await pace.breathe()) {
    const step = await steps.next(draft);
    if (step.done) return step.value;
  }
}

/**
 * An atomic write of any size. Readers see none of it until all of it is there, and only this
 * primitive's writes wait. `work` may be started again, so it must keep its state inside itself.
 */
export function writeLarge<T>(
  ctx: PrimitiveContext,
  change: Change | ((result: T) => Change),
  work: SlicedWork<T>,
): Promise<T> {
  const { app, branch } = ctx;
  const { id } = ctx.primitive;

  async function finish(draft: Draft, result: T): Promise<void> {
    const made = typeof change === "function" ? change(result) : change;
    await recordAudit(draft.tx, ctx, { ...made, primitive: await draft.save(), changesData: true });
    await ctx.remember?.(draft.tx, result);
  }

  function inOneSlice(): Promise<T> {
    return writeAs(ctx, async (tx) => {
      const draft = await Draft.open(
        tx,
        app,
        requireUnpaused(await loadForWriting(tx, id, branch)),
      );
      const steps = work(draft);
      const step = await runSlice(steps, draft);
      if (!step.done) {
        await steps.return(undefined as T);
        throw TOO_LARGE;
      }
      await finish(draft, step.value);
      return step.value;
    });
  }

  async function inStagedSlices(lock: Lock): Promise<T> {
    const stage = await writeAs(ctx, async (tx) => {
      await lock.confirm(tx);
      const { line } = await dropStage(tx, app, id, branch);
      await beginStage(tx, line);
      return loadLine(tx, line);
    });
    let steps: ReturnType<SlicedWork<T>> | undefined;
    try {
      for (;;) {
        const step = await writeAs(ctx, async (tx) => {
          const head = requireUnpaused(await loadHead(tx, id, branch));
          requireSameStage(stage, await loadLine(tx, head.line));
          const draft = await Draft.open(tx, app, head);
          steps ??= work(draft);
          const step = await runSlice(steps, draft);
          if (step.done) {
            await finish(draft, step.value);
            await publishStage(tx, draft.head.line);
          } else {
            await draft.saveUnpublished();
          }
          return step;
        });
        if (step.done) return step.value;
      }
    } catch (error) {
      await steps?.return(undefined as T);
      // If this fails too, a background job does it.
      await guardedBy(lock, app.store)
        .write((tx) => dropStage(tx, app, id, branch))
        .catch(() => {});
      throw error;
    }
  }

  return inTurn(app, [id], inOneSlice).catch((error) =>
    error === TOO_LARGE ? whileStaging(app, id, inStagedSlices) : Promise.reject(error),
  );
}
