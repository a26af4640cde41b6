// Rows cannot be merged without knowing what they mean, so a database is taken whole or not at all.
import { ApiError } from "@/lib/core/errors";
import { MAX_PAGE_ITEMS } from "@/lib/core/limits";
import { TYPE_TOOLS } from "@/lib/core/type-tools";
import { Head } from "@/lib/history/head";
import { freeze } from "@/lib/history/heads";
import type { Pin } from "@/lib/history/pins";
import { type View, viewAt, viewOfHead } from "@/lib/history/view";
import { replaceData } from "@/lib/primitives/restore";
import { loadPrimitive, type PrimitiveContext, requireUnpaused } from "@/lib/primitives/rows";
import { mergeBase, recordMerge } from "@/lib/primitives/time-travel/fork-bases";
import { loadFork, nameSome } from "@/lib/primitives/time-travel/merge";
import type { Merge, MergeResult } from "@/lib/primitives/time-travel/schemas";
import { inTurn, loadForWriting } from "@/lib/primitives/turns";
import type { Merger } from "@/lib/primitives/type-definition";
import type { Writer } from "@/lib/store/store";
import { writeAs } from "@/lib/workspace/callers";
import { compareLeased, leaseBoth } from "./diff";
import { readRoot } from "./pages";

const tools = TYPE_TOOLS.db.mergeTools;

/** Stands for a change that left every table as it was, such as a new `user_version`. */
const WHOLE_DATABASE = "sqlite_schema";

async function isSame(left: View, right: View): Promise<boolean> {
  return (await readRoot(left)).token === (await readRoot(right)).token;
}

/** If the source has changed, it gives leases on the base and on the source instead. */
async function fastForward(
  tx: Writer,
  ctx: PrimitiveContext,
  input: Merge,
): Promise<MergeResult | [Pin, Pin]> {
  const source = requireUnpaused(await loadForWriting(tx, ctx.primitive.id));
  const fork = await loadFork(tx, ctx, input.fork);
  const ours = await viewOfHead(tx, source.line);
  const base = await mergeBase(ours, fork.id);
  if (await isSame(viewAt(tx, base), await viewOfHead(tx, fork.line))) {
    return { applied: 0, conflicts: [] };
  }
  if (!(await isSame(viewAt(tx, base), ours))) {
    return leaseBoth(tx, ctx, base, await freeze(tx, source.line));
  }
  const result = { applied: 1, conflicts: [] };
  if (input.dry_run) return result;
  const theirs = await freeze(tx, fork.line);
  await replaceData(tx, ctx, source, theirs, { tools }, [fork.id]);
  const { line } = await loadPrimitive(tx, source.id);
  await recordMerge(new Head(tx, line), source.id, fork.id, theirs);
  await ctx.remember?.(tx, result);
  return result;
}

async function run(ctx: PrimitiveContext, input: Merge): Promise<MergeResult> {
  const outcome = await inTurn(ctx.app, [ctx.primitive.id], () =>
    writeAs(ctx, (tx) => fastForward(tx, ctx, input)),
  );
  if (!Array.isArray(outcome)) return outcome;
  const page = await compareLeased(ctx, outcome, { limit: MAX_PAGE_ITEMS, namesOnly: true });
  const tables: string[] = JSON.parse(page).data;
  const conflicts = tables.length > 0 ? tables : [WHOLE_DATABASE];
  if (input.dry_run) return { applied: 0, conflicts };
  throw new ApiError(
    "conflict",
    `a database merges only if its source is unchanged, and this one has changed ${nameSome(conflicts)}`,
  );
}

export const mergeDatabase: Merger = { tools, run };
