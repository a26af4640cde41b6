import { Pace } from "@/lib/core/pace";
import { beginStage, publishStage } from "@/lib/history/heads";
import { type Change, recordAudit } from "@/lib/workspace/audit";
import { writeAs } from "@/lib/workspace/callers";
import { Draft } from "./draft";
import { loadHead, type PrimitiveContext, requireUnpaused } from "./rows";
import { alone, loadForWriting } from "./turns";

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
 * primitive's writes wait. `work` may be started twice, so it must keep its state inside itself.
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
        requireUnpaused(await loadForWriting(tx, app, id, branch)),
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

  async function inStagedSlices(): Promise<T> {
    await writeAs(ctx, async (tx) =>
      beginStage(tx, (await loadForWriting(tx, app, id, branch)).line),
    );
    let steps: ReturnType<SlicedWork<T>> | undefined;
    try {
      for (;;) {
        const step = await writeAs(ctx, async (tx) => {
          const draft = await Draft.open(tx, app, requireUnpaused(await loadHead(tx, id, branch)));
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
      // If this fails too, the primitive's next write does it.
      await app.store.write((tx) => loadForWriting(tx, app, id, branch)).catch(() => {});
      throw error;
    }
  }

  return alone(app, id, () =>
    inOneSlice().catch((error) => (error === TOO_LARGE ? inStagedSlices() : Promise.reject(error))),
  );
}
