import { MIB } from "@/lib/core/limits";
import { RawJson } from "@/lib/core/raw-json";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import { runUnsliced, writeLarge } from "@/lib/primitives/large-write";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { type Change, recordAudit } from "@/lib/workspace/audit";
import { callerOfId, partOf } from "@/lib/workspace/callers";
import { type Commit, type Root, readRoot, storeCommit } from "./pages";
import { MAIN_BRANCH } from "./schemas";

/** A commit up to this size shares a write of the store with other callers'. */
const SMALL_COMMIT_BYTES = MIB;

/** The database changed while SQL ran on a copy of it, by a restore or through another server. */
export class Overtaken extends Error {
  constructor() {
    super("the database kept being replaced while the call ran; try again");
  }
}

/**
 * Stores what some calls did to the database whose root was `base`, with an audit entry for each.
 * There is no commit if their statements changed nothing.
 */
export async function saveChange(
  writers: { ctx: PrimitiveContext; json: string }[],
  base: Root,
  commit: Commit | undefined,
): Promise<void> {
  const last = writers.at(-1);
  if (!last) return;
  const ctx = partOf(last.ctx);
  const change: Change = { targets: [ctx.branch ?? MAIN_BRANCH] };

  async function* work(first: Draft): AsyncGenerator<void, void, Draft> {
    if ((await readRoot(first.head)).token !== base.token) throw new Overtaken();
    const { tx, primitive, now } = commit ? yield* storeCommit(first, base, commit) : first;
    for (const { ctx: other } of writers.slice(0, -1)) {
      await callerOfId(tx, other.caller.id, now);
      await recordAudit(tx, other, { ...change, primitive, changesData: true });
    }
    for (const { ctx, json } of writers) await ctx.remember?.(tx, new RawJson(json));
  }

  if (commit && bytesTouched(base, commit) > SMALL_COMMIT_BYTES) {
    return writeLarge(ctx, change, work);
  }
  return writeData(ctx, change, (draft) => runUnsliced(work, draft));
}

function bytesTouched(base: Root, { shape, pagesChanged }: Commit): number {
  return (pagesChanged + Math.max(0, base.pageCount - shape.pageCount)) * shape.pageSize;
}
